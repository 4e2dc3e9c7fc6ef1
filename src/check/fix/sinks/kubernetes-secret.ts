import { addressOf } from '../../hcl/module';
import { Blocked } from '../blocked';
import type { Changes } from '../changes';
import { redirectReaders } from '../echoes';
import type { Located } from '../project';
import { blockOf, quoted, rangeOf } from '../text/editor';
import { argumentOf, literalOf, nameOf, nestedBlock, sitesIn, typeOf } from '../uses';
import { requireVersion } from '../versions';
import { addGuard } from './guard';
import { refuseIgnored } from './sink';
import { type Work, termsAt } from './terms';

const SECTIONS = ['data', 'binary_data'];

function addToLifecycle(changes: Changes, { module, block }: Located, lines: readonly string[]): void {
  const [editor, lifecycle] = [changes.editor(module, block), nestedBlock(block, 'lifecycle')];
  if (lifecycle) editor.addLast(lifecycle, ['', ...lines]);
  else editor.addLast(block, ['', ...blockOf('lifecycle', lines)]);
}

/** The provider tries to update an immutable Secret, which fails. Gives the lines that make it a replacement. */
function replacedOnChange(changes: Changes, { module, block }: Located, version: string): string[] {
  const immutable = block.body().attributes.get('immutable');
  if (!immutable || literalOf(immutable.expression()) === 'false') return [];
  const [editor, name] = [
    changes.editor(module, block),
    changes.name(module, 'terraform_data', `${nameOf(block)}_version`),
  ];
  editor.addBlock(block, blockOf(`resource "terraform_data" "${name}"`, [`input = ${version}`]));
  const others = argumentOf(nestedBlock(block, 'lifecycle'), 'replace_triggered_by');
  if (!others) return [`replace_triggered_by = [terraform_data.${name}]`, ''];
  editor.insert(rangeOf(others).start + 1, `terraform_data.${name}, `);
  return [];
}

/** Both sections become write-only: a write of one deletes the keys of the other. */
export function fixKubernetesSecret(work: Work, secret: Located): void {
  const { changes } = work;
  const { module, block } = secret;
  const [editor, { attributes }] = [changes.editor(module, block), block.body()];
  requireVersion(
    changes.project,
    module,
    'kubernetes',
    changes.project.catalog.writeOnly(typeOf(block), 'data')?.since ?? '',
  );
  refuseIgnored(secret, SECTIONS);
  redirectReaders(changes, secret, SECTIONS);
  const mixed = SECTIONS.map((name) => attributes.get(`${name}_wo`)).find(Boolean);
  if (mixed)
    throw new Blocked(
      mixed.at,
      `${addressOf(block)} has plain and write-only data. Make all of it write-only, with one revision.`,
    );
  if (literalOf(argumentOf(block, 'type')) === 'kubernetes.io/service-account-token') {
    throw new Blocked(block.at, 'Kubernetes fills this Secret, and the provider reads it back. Use a token request.');
  }
  const lifecycle = nestedBlock(block, 'lifecycle')?.body().attributes;
  for (const name of ['prevent_destroy', 'create_before_destroy']) {
    const flag = lifecycle?.get(name);
    if (flag && literalOf(flag.expression()) === 'true') {
      throw new Blocked(
        flag.at,
        `${addressOf(block)} must be replaced under its own name to clear its data from state. Take ${name} out for that apply.`,
      );
    }
  }
  const generated = nestedBlock(block, 'metadata')?.body().attributes.get('generate_name');
  if (generated)
    throw new Blocked(
      generated.at,
      `${addressOf(block)} must be replaced, which would change its name. Give it a name.`,
    );

  const sites = sitesIn(module, block).filter(({ name, nested }) => nested.length === 0 && SECTIONS.includes(name));
  const version = addGuard(
    changes,
    secret,
    sites.flatMap((site) => termsAt(work, site)),
    `${sites[0]?.name}_wo_revision`,
  );
  for (const { attribute, name } of sites) {
    editor.rename(attribute, `${name}_wo`);
    editor.addAfter(block, attribute, [`${name}_wo_revision = ${version}`]);
  }
  const message = `${addressOf(block)} still has its old data in state, and only a replacement takes that out. Apply with -replace and the address above.`;
  addToLifecycle(changes, secret, [
    ...replacedOnChange(changes, secret, version),
    ...blockOf('postcondition', [
      'condition = try(nonsensitive(length(self.data)), 0) == 0',
      `error_message = ${quoted(message)}`,
    ]),
  ]);
  changes.replaced.push(secret);
}
