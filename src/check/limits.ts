const MB = 1024 * 1024;

/** They keep one input within 10 s and 1 GB. docs/check.md states them. */
export const LIMITS = {
  hclBytes: 16 * MB,
  yamlBytes: 16 * MB,
  jsonBytes: 160 * MB,
  /** Elements and members in one JSON file. */
  jsonValues: 4_000_000,
  /** The work of parsing one file. A unit takes about 8 microseconds and a kilobyte. */
  work: 600_000,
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

/** What is left of the work that may go into the input at hand. Size does not tell: a comment costs next to nothing. */
export const budget = {
  left: LIMITS.work as number,

  refill(): void {
    this.left = LIMITS.work;
  },

  spend(work: number): void {
    this.left -= work;
    if (this.left < 0) throw new LimitError('takes more work to parse than the limit allows. Split it.');
  },
};

export function tooDeep(line?: number): LimitError {
  return new LimitError(`is nested more than ${LIMITS.nesting} levels deep. Flatten it.`, line);
}

export function assertSize(bytes: number, limit: number): void {
  if (bytes > limit) throw new LimitError(`is larger than the limit of ${limit / MB} MiB for its format. Split it.`);
}
