export const SUBSCRIPTION = '11111111-1111-4111-8111-111111111111';
export const OTHER_SUBSCRIPTION = '44444444-4444-4444-8444-444444444444';
export const TENANT = '22222222-2222-4222-8222-222222222222';
export const CLIENT = '33333333-3333-4333-8333-333333333333';
export const GROUP = `/subscriptions/${SUBSCRIPTION}/resourceGroups/rg`;
export const LOCATION = 'westeurope';

export interface Request {
  method: string;
  host: string;
  path: string;
  query: URLSearchParams;
  body: any;
}

export interface Reply {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
}

/** Thrown anywhere in the stand-in to answer with Azure's error document. */
export class AzureError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }

  get document() {
    return { error: { code: this.code, message: this.message } };
  }
}

export const ok = (body?: unknown): Reply => ({ status: 200, body });

export const sameId = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

export const lastSegment = (id: string) => id.slice(id.lastIndexOf('/') + 1);

/** Azure ignores the case of resource IDs and of secret names. */
export class CaselessMap<V> extends Map<string, V> {
  override get(key: string) {
    return super.get(key.toLowerCase());
  }
  override set(key: string, value: V) {
    return super.set(key.toLowerCase(), value);
  }
  override delete(key: string) {
    return super.delete(key.toLowerCase());
  }
}
