/**
 * Only this package can make one. A base class whose constructor takes it is there to be used as a type, and cannot be
 * subclassed: extend a concrete class, such as `KubernetesSecret`.
 */
export class Sealed {
  /** @internal */
  static _of(content: unknown): Sealed {
    return new Sealed(content);
  }

  /** @internal */
  static _open<T>(sealed: Sealed, base: string, instead: string): T {
    if (!(sealed instanceof Sealed)) throw new Error(`${base} cannot be subclassed. Extend ${instead}.`);
    return sealed.content as T;
  }

  private constructor(private readonly content: unknown) {}
}
