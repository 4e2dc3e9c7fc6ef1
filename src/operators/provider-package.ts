import { requirePeer } from '../terraform/peer';

for (const name of ['@cdktf/provider-helm', '@cdktf/provider-kubernetes']) requirePeer(name, 'cdktf-secrets/operators');
