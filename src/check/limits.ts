const MB = 1024 * 1024;

/** Each is far above what real projects have. docs/check.md states them. */
export const LIMITS = {
  hclBytes: 16 * MB,
  /** The parser needs hundreds of bytes for each one that it is given at once, and has 2 GiB. */
  hclBlockBytes: 4 * MB,
  yamlBytes: 16 * MB,
  jsonBytes: 400 * MB,
  /** Levels of nesting in one document, expression or value. */
  nesting: 200,
  /** Expressions that wait for one another, as in a chain of locals. */
  evaluationDepth: 500,
  /** Characters and elements in one computed value. */
  valueSize: 32 * MB,
  /** Evaluation steps for one root module, before `stepsPerByte` adds to them. */
  steps: 2_000_000,
  stepsPerByte: 10,
  moduleDepth: 32,
} as const;

/** Input that cannot be read. The message never quotes it. */
export class InputError extends Error {
  /** Set where the fault is found after its file was read. */
  file?: string;

  constructor(
    message: string,
    public line: number = 1,
  ) {
    super(message);
  }

  /** Places the error, unless something closer to its cause already has. */
  in(place: { readonly file: string; readonly line: number }): this {
    if (this.file === undefined) [this.file, this.line] = [place.file, place.line];
    return this;
  }
}

export class LimitError extends InputError {}

export function tooDeep(line?: number): LimitError {
  return new LimitError(`is nested more than ${LIMITS.nesting} levels deep. Flatten it.`, line);
}

export function assertSize(bytes: number, limit: number): void {
  if (bytes > limit) throw new LimitError(`is larger than the limit of ${limit / MB} MiB for its format. Split it.`);
}
