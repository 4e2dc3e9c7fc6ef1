import { pullKeysOf } from '../docker/pull';
import type { Rule } from './report';

export const pullDoubleBase64: Rule = {
  severity: 'error',
  summary: 'A Docker config is base64-encoded where the destination encodes it again.',
  check(unit, report) {
    for (const { resource, field, label, section, content } of pullKeysOf(unit)) {
      if (content.kind !== 'encoded-twice') continue;
      const message = section.takesBase64
        ? `${label} is base64-encoded twice. Encode the JSON once.`
        : `${label} is base64, and ${section.name} encodes it again. Give the JSON itself, as jsonencode({ auths = ... }), or move it to ${section.counterpart}.`;
      report.on(resource).flag(field, message);
    }
  },
};
