import { listOf } from "./conversions.js";
import * as c from "./generated/calls.js";
import type * as t from "./generated/types.js";
import { Session } from "./session.js";

/** `track` is for a replay whose track is neither embedded nor built in. */
export type ReplaySettings = Pick<t.ReplaySource, "track" | "expected">;

/** Plays a .ksr file as far as it goes. Only `verifyReplay` says whether it is true. */
export class ReplaySession extends Session {
  constructor(bytes: Uint8Array, settings: ReplaySettings = {}) {
    super(c.sessionOpenReplay({ ...settings, bytes }));
  }

  /** To a `State.time`. For a ghost, call it each frame with the live race's time, instead of updating. */
  seek(time: number): void {
    c.sessionSeek(this, time);
  }
}

export interface ReplayVerdict extends t.Verification {
  karts: t.VerifiedKart[];
}

/** Races a replay's inputs again. It is safe on any bytes: a bad replay is a verdict, not an error. */
export function verifyReplay(bytes: Uint8Array, settings: ReplaySettings = {}): ReplayVerdict {
  return { ...c.verifyReplay({ ...settings, bytes }, []), karts: listOf(c.getVerifiedKart) };
}
