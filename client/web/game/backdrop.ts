import type { OfflineSession } from "kartstep";
import type { Catalog } from "./catalog.js";
import type { Choices } from "./choices.js";
import { openRace } from "./offline-match.js";

/** Building a scene takes a moment, so a player who leafs through the choices is not kept waiting for each. */
const settleSeconds = 0.35;

/** The bots that race behind the menus, on the chosen track and with the chosen vehicle as kart 0. */
export class Backdrop {
  #session: OfflineSession | undefined;
  #shown = "";
  #wanted = "";
  #wantedSeconds = 0;

  constructor(
    readonly catalog: Catalog,
    readonly choices: Choices,
  ) {}

  update(seconds: number, track = this.choices.track): OfflineSession {
    const builtin = this.catalog.track(track)?.name ?? "meadow";
    const wanted = `${builtin} ${this.choices.vehicle}`;
    this.#wantedSeconds = wanted === this.#wanted ? this.#wantedSeconds + seconds : 0;
    this.#wanted = wanted;
    const isStale = wanted !== this.#shown && this.#wantedSeconds > settleSeconds;
    if (!this.#session || isStale || this.#session.state().end !== "none") {
      this.#session?.free();
      this.#session = openRace(
        this.catalog,
        { ...this.choices, game: "party", laps: 9, teams: 0 },
        builtin,
        true,
      );
      this.#session.update(2 - this.#session.state().startTime);
      this.#shown = wanted;
    }
    this.#session.update(seconds);
    return this.#session;
  }
}
