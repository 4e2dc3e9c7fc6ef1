import { CONFIG_FORM, type PullKey, pullKeysOf } from '../docker/pull';
import { DOCKER_CONFIG } from '../model/resource';
import type { Rule } from './report';

function faultOf({ content, section }: PullKey): string | undefined {
  switch (content.kind) {
    case 'not-base64':
      return `must be base64 of a JSON document. Encode it, or move it to ${section.counterpart}.`;
    case 'byte-order-mark':
      return 'starts with a byte order mark, so the API server refuses it. Save the file as UTF-8 without one.';
    case 'not-json':
      return `is not a JSON object. Write ${CONFIG_FORM}; in Terraform, with one jsonencode of an object.`;
    default:
      return undefined;
  }
}

export const pullNotJson: Rule = {
  severity: 'error',
  summary: 'A pull secret does not hold a JSON document.',
  check(unit, report) {
    for (const key of pullKeysOf(unit)) {
      const { resource, field, label, content } = key;
      const fault = faultOf(key);
      if (fault) report.on(resource).flag(field, `${label} ${fault}`);
      if (content.kind === 'unknown') report.on(resource).unchecked(field, `${label} is not known before apply.`);
    }
    for (const config of unit.resources(DOCKER_CONFIG)) {
      if (unit.comment)
        report.on(config).flag(unit.comment, 'JSON has no comments, so the API server refuses this. Remove them.');
    }
  },
};
