import type { Kart } from "kartstep";
import { kartColour } from "kartstep/scene";
import { setShown, setText } from "./dom.js";
import { type CupTable, hasPlaces, type Race, rowOf } from "./race.js";
import { clock, driverName, ordinal, teamName, titleOf } from "./text.js";
import { fillDrivers } from "./widgets.js";

type Columns = Record<string, (kart: Kart) => string | number>;

function columnsOf({ state, game, standings }: Race): Columns {
  const Vehicle = (kart: Kart) => titleOf(kart.vehicle);
  if (game.ranksByScore) {
    return {
      Vehicle,
      Score: (kart) => kart.score,
      Lives: (kart) => (kart.eliminated ? "Out" : kart.lives < 0 ? "" : kart.lives),
    };
  }
  if (state.layout === "arena") return { Vehicle, Driven: (kart) => `${Math.round(kart.distance)} m` };
  const unfinished = state.end === "none" ? "Racing" : state.end === "decided" ? "Still in" : "No finish";
  const winnerTime = standings[0]?.lapStart ?? 0;
  return {
    Vehicle,
    ...(state.laps > 1 && { "Best lap": (kart: Kart) => (kart.lapsDone > 0 ? clock(kart.bestLap) : "") }),
    Gap: (kart) => (kart.finished && kart.place > 1 ? `+${(kart.lapStart - winnerTime).toFixed(3)}` : ""),
    Time: (kart) => (kart.finished ? clock(kart.lapStart) : kart.eliminated ? "Out" : unfinished),
  };
}

function headingOf(race: Race, cup: CupTable | undefined): string {
  const { state, game, own, standings } = race;
  const leader = cup?.rows[0];
  if (cup && leader && cup.racesRun === cup.races) {
    if (leader.kart < 0) return `${teamName(leader.team)} team wins the cup`;
    if (leader.local) return "You win the cup!";
    const place = cup.rows.findIndex((row) => row.local) + 1;
    if (place > 0) return `${ordinal(place)} in the cup`;
  }
  const isDecided = state.end === "decided" || (state.end !== "none" && game.ranksByScore);
  const team = standings[0]?.team;
  if (team && isDecided) return `${teamName(team)} team wins`;
  if (own.eliminated) return state.end === "none" ? "You are out" : `Out, in ${ordinal(own.place)} place`;
  if (!hasPlaces(race) || !(own.finished || isDecided)) return "Results";
  return own.place === 1 ? "You win!" : `You finished ${ordinal(own.place)}`;
}

function remarkOf({ state }: Race, stopCause: string): string {
  if (state.end === "stopped") return `The race was stopped${stopCause && ": "}${stopCause}.`;
  return state.end === "timeLimit"
    ? "Time ran out."
    : state.end === "none"
      ? "The others are still racing."
      : "";
}

function showCup(cup: CupTable | undefined): void {
  const all = cup?.rows ?? [];
  const teams = all.filter((row) => row.kart < 0).length;
  const rows = all.map((row, index) => ({
    place: row.kart < 0 ? index + 1 : index + 1 - teams,
    colour: kartColour(Math.max(row.kart, 0), row.team),
    name: row.kart < 0 ? `${teamName(row.team)} team` : driverName(row.name, row.kart, all),
    cells: [`+${row.pointsGained}`, row.points],
    className: row.kart < 0 ? "team" : row.local ? "own" : "",
  }));
  setShown("cup-table", rows.length > 0);
  fillDrivers("cup-table", [cup?.races ? `Cup, ${cup.racesRun} of ${cup.races}` : "Cup", "", "Points"], rows);
}

export function showResults(race: Race, cup: CupTable | undefined, stopCause: string): void {
  const hasEnded = race.state.end !== "none";
  const scored = hasEnded ? cup : undefined;
  const columns = columnsOf(race);
  const rows = race.standings.map((kart) =>
    rowOf(
      race,
      kart,
      Object.values(columns).map((cell) => cell(kart)),
    ),
  );
  setText("results-heading", headingOf(race, scored));
  setText("results-remark", remarkOf(race, stopCause));
  fillDrivers("results-table", ["Driver", ...Object.keys(columns)], rows, ["Vehicle", "Best lap", "Gap"]);
  showCup(scored);
  setShown("hash-line", hasEnded);
  setText("final-hash", hasEnded ? race.state.hash.toString(16).padStart(16, "0") : "");
}
