import type { Cup, CupStanding, Game, Kart, Kind, Session, State } from "kartstep";
import { kartColour } from "kartstep/scene";
import { driverName } from "./text.js";
import type { DriverRow } from "./widgets.js";

/** A session's race at one moment, read once for all that shows it. */
export interface Race {
  session: Session;
  state: State;
  game: Game;
  kinds: Kind[];
  /** From the leader. */
  standings: Kart[];
  own: Kart;
}

export interface CupTable extends Pick<Cup, "races" | "racesRun"> {
  /** Teams, if there are any, and then karts; each from the leader. */
  rows: Pick<CupStanding, "kart" | "name" | "team" | "points" | "pointsGained" | "local">[];
}

export function readRace(session: Session): Race | undefined {
  const standings = session.standings();
  const own = standings.find((kart) => kart.seat === 0) ?? standings[0];
  const game = session.game();
  return own && game && { session, state: session.state(), game, kinds: session.kinds(), standings, own };
}

/** Whether the player has nothing left to drive for. */
export const isOver = ({ state, own }: Race) => state.end !== "none" || own.finished || own.eliminated;

export const hasPlaces = ({ state, game }: Race) => state.layout !== "arena" || game.ranksByScore;

export const nameOf = (race: Race, kart: Kart) => driverName(kart.name, kart.index, race.standings);

export function rowOf(race: Race, kart: Kart, cells: DriverRow["cells"]): DriverRow {
  return {
    place: hasPlaces(race) ? kart.place : "",
    colour: kartColour(kart.index, kart.team),
    name: nameOf(race, kart),
    cells,
    className: kart === race.own ? "own" : kart.eliminated ? "out" : "",
  };
}
