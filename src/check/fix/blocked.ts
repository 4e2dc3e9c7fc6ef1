import type { Place } from '../model/value';

/** Why a flow is left as it is. The message says what to do, and holds no value. */
export class Blocked extends Error {
  constructor(
    readonly at: Place,
    message: string,
  ) {
    super(message);
  }
}
