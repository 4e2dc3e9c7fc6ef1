/** Tells a class's instances from other values. Unlike `instanceof`, it knows those of another installed copy. */
export interface Brand<T> {
  mark(instance: T): void;
  has(value: unknown): value is T;
}

export function brand<T extends object>(name: string): Brand<T> {
  const symbol = Symbol.for(`cdktf-secrets.${name}`);
  return {
    mark: (instance) => Object.defineProperty(instance, symbol, { value: true }),
    has: (value): value is T => typeof value === 'object' && value !== null && symbol in value,
  };
}
