import { requirePeer } from '../terraform/peer';

requirePeer('@cdktf/provider-helm', 'cdktf-secrets/helm');
