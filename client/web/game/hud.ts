import type { RaceEvent } from "kartstep";
import { kartColour } from "kartstep/scene";
import { callOf } from "./calls.js";
import { byId, element, fill, setShown, setText } from "./dom.js";
import { iconOf } from "./icons.js";
import { hasPlaces, nameOf, type Race, rowOf } from "./race.js";
import { clock, ordinalSuffix, teamName } from "./text.js";
import { fillDrivers } from "./widgets.js";

const incidentSeconds = 4;
const stallSeconds = 1.5;

/** What is drawn over a race. */
export class Hud {
  #incidents: { event: RaceEvent; time: number }[] = [];
  #confirmedTick = 0;
  #stillSeconds = 0;

  update(race: Race, events: RaceEvent[], seconds: number): void {
    const { state, own } = race;
    const isStill = state.confirmedTick === this.#confirmedTick && state.confirmedTick > 0;
    this.#stillSeconds = isStill ? this.#stillSeconds + seconds : 0;
    this.#confirmedTick = state.confirmedTick;
    const call = callOf(race, this.#stillSeconds > stallSeconds);
    // A new element for each call, so that its animation runs.
    fill("call-text", call ? [[call.tone, call.text]] : [], ([tone, text = ""]) =>
      element("span", tone, text),
    );
    setText("call-detail", call?.detail ?? "");

    setShown("order", hasPlaces(race));
    setText("place-number", own.place);
    setText("place-suffix", ordinalSuffix(own.place));
    byId("place").classList.toggle("first", own.place === 1);
    showStandings(race);
    showTimes(race);
    showBelongings(race);
    showSpeed(race);
    showHints(race);
    this.#showIncidents(race, events);
  }

  #showIncidents(race: Race, events: RaceEvent[]): void {
    const { time } = race.state;
    const news = events.filter(
      ({ kind, certainty }) => certainty === "confirmed" && ["hit", "blocked", "eliminated"].includes(kind),
    );
    this.#incidents = [...this.#incidents, ...news.map((event) => ({ event, time }))]
      .filter((incident) => time > 0 && time - incident.time < incidentSeconds)
      .slice(-4);
    const driver = (index: number) => {
      const kart = race.standings.find((other) => other.index === index);
      return { name: kart ? nameOf(race, kart) : "", className: kart === race.own ? "own" : "" };
    };
    const lines = this.#incidents.map(({ event }) => ({
      by: driver(event.other),
      kind: race.kinds[event.objectKind],
      whom: driver(event.kart),
      outcome: event.kind === "eliminated" ? "is out" : event.kind === "blocked" ? "blocked" : "",
    }));
    fill("incidents", lines, ({ by, kind, whom, outcome }) =>
      element(
        "li",
        "plate",
        element("bdi", by.className, by.name),
        kind ? iconOf(kind) : "",
        element("bdi", whom.className, whom.name),
        outcome,
      ),
    );
  }
}

function showStandings(race: Race): void {
  const { session, game } = race;
  const rows = race.standings.map((kart) => {
    const lives = kart.eliminated ? "Out" : kart.lives >= 0 ? `♥${kart.lives}` : "";
    return rowOf(race, kart, game.ranksByScore ? [lives, kart.score] : [lives]);
  });
  fillDrivers("standings", [], rows);

  const scores = Array.from({ length: game.ranksByScore ? game.teams : 0 }, (_, index) =>
    session.teamScore(index + 1),
  );
  fill("team-scores", scores, (score, index) => {
    const plate = element("b", "plate", `${teamName(index + 1)} ${score ?? 0}`);
    plate.style.borderColor = kartColour(0, index + 1);
    return plate;
  });
}

function showTimes({ state, game, own }: Race): void {
  const rows: [label: string, value: string | number][] = [];
  if (game.ranksByScore || state.layout === "arena") {
    if (game.ranksByScore) rows.push(["Score", own.score]);
    rows.push([
      "Left",
      clock(game.timeLeft >= 0 ? game.timeLeft : state.endTime - Math.max(state.time, 0), 0),
    ]);
  } else {
    const hasLaps = state.layout === "circuit";
    if (hasLaps) rows.push(["Lap", `${Math.min(own.lapsDone + 1, state.laps)}/${state.laps}`]);
    rows.push(["Time", clock(own.finished ? own.lapStart : state.time, 1)]);
    if (hasLaps && own.lapsDone > 0) rows.push(["Best", clock(own.bestLap)]);
    if (game.timeLeft >= 0) rows.push(["Next out", Math.ceil(game.timeLeft)]);
  }
  fill("times", rows.flat(), (text, index) => element(index % 2 ? "dd" : "dt", "", String(text)));
}

function showBelongings({ state, game, kinds, own }: Race): void {
  const items = kinds.filter((kind) => kind.use !== "none");
  const held = kinds[own.held];
  const shown = held ?? (own.roulette ? items[Math.floor(state.time * 11) % items.length] : undefined);
  fill("item-icon", shown ? [shown] : [], iconOf);
  byId("item").classList.toggle("held", held !== undefined);
  setText("item-name", held?.name ?? "");
  setText("item-count", own.heldCount > 1 ? own.heldCount : "");
  fill("counters", [own.lives, game.isClassic || own.bananas > 0 ? own.bananas : -1], (count, index) => {
    const sign = index === 0 ? element("span", "heart", "♥") : iconOf({ look: "banana", colour: 0xffdc28 });
    return count < 0 ? "" : element("b", "plate", sign, String(count));
  });
}

function showSpeed({ own }: Race): void {
  const kilometresAnHour = Math.round(Math.abs(own.speed) * 3.6);
  const cues = {
    Stunned: own.stunned,
    [`Heat ${Math.round(own.heat * 100)}%`]: own.heat > 0.01,
    Boost: own.boosting,
    Drift: own.drift !== 0,
    Slowed: own.slowed,
    Draft: own.drafting,
    Reverse: own.speed < -0.5,
  };
  setText("speed", kilometresAnHour);
  setText("speed-cue", Object.entries(cues).find(([, applies]) => applies)?.[0] ?? "");
  const dial = byId("speedometer");
  dial.style.setProperty(
    "--share",
    String(Math.min(kilometresAnHour / (own.model === "pod" ? 400 : 180), 1)),
  );
  dial.classList.toggle("boosting", own.boosting);
}

function showHints({ state, own }: Race): void {
  const flies = own.model === "dkrPlane";
  const trick = own.model === "pod" ? "Boost" : flies ? "Bank" : "Drift";
  const hints =
    document.body.dataset.device === "gamepad"
      ? `Stick: steer · A: go · B: brake · RB: ${trick.toLowerCase()} · LB: item · Y: reset · Start: menu`
      : `Arrows or WASD: drive · ${flies ? "Q, Z: climb, dive · " : ""}Space: ${trick.toLowerCase()} · E: item · R: reset · Esc: menu`;
  setText("hints", state.time < 6 ? hints : "");
  setText("touch-drift", trick);
}
