import type { Race } from "./race.js";

/** The large message in the middle of a race. */
export interface Call {
  text: string;
  tone: "count" | "go" | "news" | "warning";
  detail?: string;
}

export function callOf(race: Race, isStalled: boolean): Call | undefined {
  const { state, game, own } = race;
  if (own.finished) return { text: "Finish!", tone: "go" };
  if (own.eliminated) return { text: "Out", tone: "warning" };
  if (state.end !== "none") return { text: "Race over", tone: "news" };
  if (isStalled) return { text: "Waiting", tone: "warning", detail: "The server has gone quiet" };
  if (state.time < -3) return { text: "Get ready", tone: "news" };
  if (state.time < 0) return { text: String(Math.ceil(-state.time)), tone: "count" };
  if (state.time < 1) return { text: "Go!", tone: "go" };
  if (own.offCourse) {
    return {
      text: "Off course",
      tone: "warning",
      detail: `Back on the road in ${Math.ceil(own.recoveryIn)}`,
    };
  }
  if (own.wrongWay) return { text: "Wrong way", tone: "warning" };
  const threat = nearestThreat(race);
  if (threat)
    return { text: "Incoming", tone: "warning", detail: `${threat.name}, ${Math.round(threat.metres)} m` };
  const isLast = race.standings.findLast((kart) => !kart.eliminated) === own;
  if (isLast && !game.ranksByScore && game.timeLeft >= 0 && game.timeLeft < 5) {
    return { text: "Last!", tone: "warning", detail: `Out in ${Math.ceil(game.timeLeft)}` };
  }
  if (own.lapsDone > 0 && state.time - own.lapStart < 2) {
    return { text: own.lapsDone + 1 === state.laps ? "Final lap" : `Lap ${own.lapsDone + 1}`, tone: "news" };
  }
  return undefined;
}

function nearestThreat({ session, kinds, own }: Race) {
  const [x, y, z] = session.pose(own.index)?.position ?? [0, 0, 0];
  return session
    .objects()
    .filter((object) => object.target === own.index)
    .map(({ kind, position }) => ({
      name: kinds[kind]?.name ?? "",
      metres: Math.hypot(position[0] - x, position[1] - y, position[2] - z),
    }))
    .sort((a, b) => a.metres - b.metres)[0];
}
