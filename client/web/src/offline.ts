import { assignmentsOf, type KeyedOptions, withFlags } from "./conversions.js";
import * as c from "./generated/calls.js";
import * as t from "./generated/types.js";
import { Session } from "./session.js";

export type OfflineSettings = Omit<t.OfflineOptions, "flags" | "options"> & {
  [Flag in keyof typeof t.OfflineFlag]?: boolean;
} & {
  /** Any race option, such as `{ game: "party", teams: 2 }`. These override the other settings. */
  options?: KeyedOptions;
};

/** A race against bots. The same settings, inputs and times give the same race on every machine. */
export class OfflineSession extends Session {
  constructor(settings: OfflineSettings = {}) {
    super(
      c.sessionOpenOffline({
        ...withFlags(settings, t.OfflineFlag),
        options: assignmentsOf(settings.options),
      }),
    );
  }

  /** The race so far, as a .ksr file. */
  encodeReplay(): Uint8Array<ArrayBuffer> {
    return c.sessionEncodeReplay(this);
  }
}
