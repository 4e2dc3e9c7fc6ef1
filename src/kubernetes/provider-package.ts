import { requirePeer } from '../terraform/peer';

requirePeer('@cdktf/provider-kubernetes', 'cdktf-secrets/kubernetes');
