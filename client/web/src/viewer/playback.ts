import { type RaceEvent, TICKS_PER_SECOND } from "../generated/types.js";
import type { Replay } from "./open-replay.js";
import { gap } from "./progress.js";

/** A replay and its ghost on one clock. It owns both. */
export class Playback {
  followed: number;
  readonly lastTick: number;
  readonly #startTime: number;

  constructor(
    readonly replay: Replay,
    readonly ghost: Replay | undefined,
    readonly ghostKart: number,
  ) {
    const { startTime, endTime } = replay.session.state();
    this.followed = replay.winner;
    this.#startTime = startTime;
    this.lastTick = this.#tickAt(endTime);
  }

  /** Seconds from the start signal. */
  get time(): number {
    return this.replay.session.state().time;
  }

  set time(time: number) {
    this.replay.session.seek(time);
    this.ghost?.session.seek(this.time);
  }

  /** The nearest, counting the countdown's. */
  get tick(): number {
    return this.#tickAt(this.time);
  }

  set tick(tick: number) {
    this.time = this.#startTime + tick / TICKS_PER_SECOND;
  }

  get ended(): boolean {
    return this.tick >= this.lastTick && this.replay.session.state().phase === "results";
  }

  advance(seconds: number): RaceEvent[] {
    this.replay.session.update(seconds);
    this.ghost?.session.seek(this.time);
    return this.replay.session.takeEvents();
  }

  /** Seconds by which a kart is behind a kart of this replay, or of the ghost's. */
  gap(kart: number, otherKart: number, otherReplay = this.replay): number | undefined {
    const [own, other] = [this.replay.progress[kart], otherReplay.progress[otherKart]];
    return own && other && gap(own, other, this.time);
  }

  free(): void {
    this.replay.session.free();
    this.ghost?.session.free();
  }

  #tickAt(time: number): number {
    return Math.round((time - this.#startTime) * TICKS_PER_SECOND);
  }
}
