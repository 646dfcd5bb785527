import { Button, type Kart } from "../generated/types.js";
import { kartColour } from "../scene/colours.js";
import { clockText, gapText, make, setText } from "./dom.js";
import type { Replay } from "./open-replay.js";
import type { Playback } from "./playback.js";
import { VERDICTS } from "./verdicts.js";

const BUTTONS = {
  Go: Button.accelerate,
  Brake: Button.brake,
  Drift: Button.drift,
  Item: Button.item,
  Reset: Button.recover,
};

/** Karts that share a name are told apart by their numbers. */
function nameOf(kart: Kart, karts: Kart[]): string {
  const shared = karts.some((other) => other !== kart && other.name === kart.name);
  return shared || !kart.name ? `${kart.name || "kart"} ${kart.index}` : kart.name;
}

function badge(prefix: string, { verdict }: Replay): HTMLElement {
  const { title, tone } = VERDICTS[verdict.verdict];
  const signer = verdict.signer ? [make("p", {}, `Signer: ${verdict.signer}`)] : [];
  const summary = make("summary", {}, prefix + title);
  return make("details", { class: `verdict ${tone}` }, summary, make("p", {}, verdict.reason), ...signer);
}

/** What is written over the picture of one playback: standings, verdicts, the gap and the inputs. */
export class Overlay {
  readonly root: HTMLElement;
  readonly #playback: Playback;
  readonly #rows;
  readonly #lap = make("span");
  readonly #speed = make("span");
  readonly #gap = make("output", { class: "gap card", "aria-live": "off" });
  readonly #stick = make("i");
  readonly #lamps = Object.entries(BUTTONS).map(([name, bit]) => ({ bit, lamp: make("b", {}, name) }));

  constructor(playback: Playback, follow: (kart: number) => void) {
    const { replay, ghost } = playback;
    this.#playback = playback;
    this.#rows = replay.session.karts().map((kart, _, karts) => {
      const [place, dot, result] = [make("b"), make("i"), make("small")];
      const name = nameOf(kart, karts);
      const row = make(
        "button",
        { title: `${name}, ${kart.vehicle}` },
        place,
        dot,
        make("bdi", {}, name),
        result,
      );
      dot.style.background = kartColour(kart.index, kart.team);
      row.onclick = () => {
        follow(kart.index);
      };
      return { row, place, result };
    });
    const rows = this.#rows.map(({ row }) => row);
    const lamps = this.#lamps.map(({ lamp }) => lamp);
    this.root = make(
      "div",
      { class: "overlay" },
      make("div", { class: "standings", role: "group", "aria-label": "Kart to follow" }, ...rows),
      make(
        "div",
        { class: "corner" },
        badge("", replay),
        ...(ghost ? [badge("Ghost: ", ghost)] : []),
        make("div", { class: "figures card" }, this.#lap, this.#speed),
        this.#gap,
      ),
      make("div", { class: "inputs card" }, make("span", { class: "stick" }, this.#stick), ...lamps),
    );
  }

  update(): void {
    const playback = this.#playback;
    const { session } = playback.replay;
    const standings = session.standings();
    const byScore = session.game()?.ranksByScore;
    for (const [rank, kart] of standings.entries()) {
      const parts = this.#rows[kart.index];
      if (!parts) continue;
      let result = rank === 0 ? "" : gapText(playback.gap(kart.index, standings[0]?.index ?? 0));
      if (kart.finished) result = clockText(kart.lapStart);
      if (byScore) result = String(kart.score);
      // Moving the buttons themselves would lose the keyboard's focus.
      parts.row.style.order = String(rank);
      parts.row.ariaPressed = String(kart.index === playback.followed);
      setText(parts.place, String(kart.place));
      setText(parts.result, kart.eliminated ? "out" : result);
    }

    const kart = session.kart(playback.followed);
    if (!kart) return;
    const { laps, layout } = session.state();
    setText(this.#lap, layout === "circuit" ? `Lap ${Math.min(kart.lapsDone + 1, laps)}/${laps}` : "");
    setText(this.#speed, `${Math.round(3.6 * Math.abs(kart.speed))} km/h`);
    const gap = playback.ghost && playback.gap(kart.index, playback.ghostKart, playback.ghost);
    setText(this.#gap, gap === undefined ? "" : `${gapText(gap)} s`);
    this.#gap.classList.toggle("behind", (gap ?? 0) >= 0.005);
    this.#stick.style.translate = `${100 * kart.inputX}% ${-100 * kart.inputY}%`;
    for (const { bit, lamp } of this.#lamps) lamp.classList.toggle("on", (kart.buttons & bit) !== 0);
  }
}
