import { OfflineSession, Track } from "kartstep";
import type { Catalog } from "./catalog.js";
import { type Choices, playerName } from "./choices.js";
import type { CupTable } from "./race.js";

/** By place, as in a server's cups. */
const cupPoints = [15, 12, 10, 9, 8, 7, 6, 5];

/** A race of eight, in which the chosen vehicle is kart 0. */
export function openRace(
  catalog: Catalog,
  choices: Choices,
  track: string,
  spectate = false,
): OfflineSession {
  const handle = Track.builtin(track);
  try {
    return new OfflineSession({
      track: handle,
      spectate,
      name: playerName(choices),
      seed: BigInt(Math.floor(Math.random() * 2 ** 32)),
      vehicles: catalog.field(choices.vehicle),
      bots: [choices.bots],
      laps: choices.laps,
      options: { game: choices.game, teams: choices.teams },
    });
  } finally {
    handle.free();
  }
}

/** One race against bots, or a cup of them. */
export class OfflineMatch {
  session: OfflineSession;
  readonly #tracks: string[];
  #round = 0;
  /** The points of each race that has been scored, by kart. */
  #scores: number[][] = [];

  constructor(
    readonly catalog: Catalog,
    readonly choices: Choices,
  ) {
    this.#tracks = catalog.programme(choices.track);
    this.session = openRace(catalog, choices, this.track);
  }

  get track(): string {
    return this.#tracks[this.#round] ?? "";
  }

  get hasNextRace(): boolean {
    return this.#round + 1 < this.#tracks.length;
  }

  /** Runs the rest of the race at once, so that nobody waits for bots, and scores it. */
  finish(): void {
    if (this.#scores[this.#round]) return;
    while (this.session.state().end === "none") this.session.update(10);
    this.#scores[this.#round] = this.session.karts().map((kart) => cupPoints[kart.place - 1] ?? 0);
  }

  restart(): void {
    this.#scores.length = this.#round;
    const session = openRace(this.catalog, this.choices, this.track);
    this.session.free();
    this.session = session;
  }

  /** After the last race, the first again. */
  next(): void {
    this.#round = this.hasNextRace ? this.#round + 1 : 0;
    this.restart();
  }

  cup(): CupTable | undefined {
    if (this.#tracks.length === 1) return undefined;
    const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
    const karts = this.session.standings().map(({ index, name, team, seat }) => {
      const gains = this.#scores.map((race) => race[index] ?? 0);
      return {
        kart: index,
        name,
        team,
        local: seat === 0,
        points: sum(gains),
        pointsGained: gains.at(-1) ?? 0,
      };
    });
    const teams = [...new Set(karts.map(({ team }) => team))].filter(Boolean).map((team) => {
      const total = (key: "points" | "pointsGained") =>
        sum(karts.map((kart) => (kart.team === team ? kart[key] : 0)));
      return {
        kart: -1,
        name: "",
        team,
        local: false,
        points: total("points"),
        pointsGained: total("pointsGained"),
      };
    });
    // The sort is stable, so a tie goes to the better place in the latest race.
    const rows = [teams, karts].flatMap((list) => list.sort((a, b) => b.points - a.points));
    return { races: this.#tracks.length, racesRun: this.#scores.length, rows };
  }

  leave(): void {
    this.session.free();
  }
}
