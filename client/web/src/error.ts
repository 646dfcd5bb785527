import type { Status } from "./generated/types.js";

/** What the library refused, in its own words. */
export class KartstepError extends Error {
  override name = "KartstepError";

  constructor(
    readonly status: Status,
    message: string,
  ) {
    super(message);
  }
}
