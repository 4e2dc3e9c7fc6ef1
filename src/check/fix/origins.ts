import type { Flow, StoringSink } from '../flows/flow';
import type { Attribute, Block, Expression } from '../hcl/ast';
import type { Module } from '../hcl/module';
import type { Place, Source } from '../model/value';
import { echoOf } from './echoes';
import type { Located, Project } from './project';
import {
  type Reference,
  argumentOf,
  attributeRead,
  descendants,
  literalOf,
  localAt,
  narrowed,
  referenceOf,
} from './uses';

/** A place in the code where a secret is born. It has a flow for each root module and each instance of its own. */
export interface Origin {
  readonly source: Source;
  readonly at: Place;
  /** A file and a literal have none. */
  readonly declared?: Located;
  readonly flows: Flow[];
  readonly stored: StoringSink[];
}

export const isMarkedEphemeral = (block: Block | undefined): boolean =>
  literalOf(argumentOf(block, 'ephemeral')) === 'true';

/** The origins of a project, and which expressions are made of any. */
export class Origins {
  readonly all: Origin[];
  private readonly byKey = new Map<Block | string, Origin>();
  /** What a file or a literal passes through. Unlike a block, those cannot be followed by name. */
  private readonly carriers = new Set<Attribute | Block | undefined>();
  private readonly answers = new Map<Expression, boolean>();

  constructor(readonly project: Project) {
    for (const flow of project.roots.flatMap(({ flows }) => flows)) {
      const { source, declared, stored, unread, unstored, hops } = flow;
      const at = declared?.block.at ?? source.at ?? [...stored, ...unread, ...unstored][0]?.block.at;
      if (!at) continue;
      const key = declared?.block ?? `${at.file}:${at.line} ${source.address}`;
      const origin = this.byKey.get(key) ?? { source, at, declared, flows: [], stored: [] };
      this.byKey.set(key, origin);
      origin.flows.push(flow);
      for (const sink of stored) origin.stored.push(sink);
      if (!declared) for (const hop of hops) this.carriers.add(hop.block ?? hop.attribute);
    }
    this.all = [...this.byKey.values()];
  }

  /** A secret that a resource makes stays in state whatever is done, so it counts as any other of its attributes. */
  at(block: Block | undefined): Origin | undefined {
    const origin = block && this.byKey.get(block);
    return origin?.source.kind === 'attribute' ? undefined : origin;
  }

  /** Whether an expression may be made of a secret, or be ephemeral. */
  holds(module: Module, expression: Expression | undefined): boolean {
    if (!expression) return false;
    let answer = this.answers.get(expression);
    if (answer === undefined) {
      this.answers.set(expression, false);
      answer = descendants(expression).some((part) => this.leadsToSecret(module, referenceOf(part)));
      this.answers.set(expression, answer);
    }
    return answer;
  }

  leadsToSecret(module: Module, reference: Reference | undefined): boolean {
    if (!reference) return false;
    const { address, steps } = reference;
    const [local, block] = [localAt(module, address), module.blocks.get(address)];
    if (local) return this.carriers.has(local) || this.holds(module, narrowed(local.expression(), steps).value);
    if (!block) return address === 'terraform.applying';
    if (block.type === 'resource' && this.holds(module, echoOf(this.project, module, reference))) return true;
    if (block.type === 'ephemeral' || this.at(block) || this.carriers.has(block)) return true;
    if (block.type === 'variable') {
      const isGiven = (call: Located): boolean =>
        this.holds(call.module, argumentOf(call.block, block.labels[0] ?? ''));
      return isMarkedEphemeral(block) || this.project.callers(module).some(isGiven);
    }
    const [callee, name] = [this.project.callee(block), attributeRead(reference)];
    const outputs = callee?.byType.get('output')?.filter(({ labels }) => name === undefined || labels[0] === name);
    const isSecret = (output: Block): boolean =>
      isMarkedEphemeral(output) ||
      this.carriers.has(output) ||
      this.holds(callee as Module, argumentOf(output, 'value'));
    return outputs?.some(isSecret) ?? false;
  }
}
