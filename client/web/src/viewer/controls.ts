import { TICKS_PER_SECOND } from "../generated/types.js";
import { clockText, make, setText } from "./dom.js";
import type { Playback } from "./playback.js";

export interface Actions {
  toggle(): void;
  step(ticks: number): void;
  seek(tick: number): void;
  /** Follows the kart that many places further back. */
  shiftKart(places: number): void;
  pick(role: "src" | "ghost"): void;
}

const SPEEDS = [0.125, 0.25, 0.5, 1, 2, 4, 8];

function button(name: string, label: string, onclick: () => void, text = ""): HTMLButtonElement {
  const element = make(
    "button",
    { class: text ? name : `icon ${name}`, "aria-label": label, title: label },
    text,
  );
  return Object.assign(element, { onclick });
}

/** The bar under the picture, and the keys that do the same. */
export class Controls {
  readonly root: HTMLElement;
  readonly #actions: Actions;
  readonly #play: HTMLButtonElement;
  readonly #needReplay: (HTMLButtonElement | HTMLInputElement)[];
  readonly #timeline = make("input", { type: "range", value: "0", "aria-label": "Time" });
  readonly #time = make("span", { class: "time" });
  readonly #tick = make("small", { class: "tick" });
  readonly #speed = make("select", { "aria-label": "Speed" });

  constructor(actions: Actions) {
    this.#actions = actions;
    this.#speed.append(...SPEEDS.map((speed) => new Option(`${speed}×`, String(speed), false, speed === 1)));
    this.#timeline.oninput = () => {
      actions.seek(this.#timeline.valueAsNumber);
    };
    this.#play = button("play", "Play", () => {
      actions.toggle();
    });
    const back = button("back", "One tick back", () => {
      actions.step(-1);
    });
    const forward = button("forward", "One tick forward", () => {
      actions.step(1);
    });
    const ghost = button(
      "ghost",
      "Open a ghost",
      () => {
        actions.pick("ghost");
      },
      "Ghost",
    );
    const open = button(
      "open",
      "Open a replay",
      () => {
        actions.pick("src");
      },
      "Open",
    );
    const clock = make("span", { class: "clock" }, this.#time, this.#tick);
    this.#needReplay = [this.#timeline, back, this.#play, forward, ghost];
    this.root = make(
      "div",
      { class: "controls" },
      this.#timeline,
      back,
      this.#play,
      forward,
      clock,
      this.#speed,
      ghost,
      open,
    );
  }

  get speed(): number {
    return Number(this.#speed.value);
  }

  update(playback: Playback | undefined, playing: boolean): void {
    for (const control of this.#needReplay) control.disabled = !playback;
    this.#play.classList.toggle("pause", playing);
    this.#play.title = this.#play.ariaLabel = playing ? "Pause" : "Play";
    this.#timeline.max = String(playback?.lastTick ?? 1);
    this.#timeline.valueAsNumber = playback?.tick ?? 0;
    this.#timeline.ariaValueText = clockText(playback?.time ?? 0);
    setText(this.#time, clockText(playback?.time ?? 0));
    setText(this.#tick, `tick ${playback?.tick ?? 0}`);
  }

  handleKey(event: KeyboardEvent): void {
    const { key, target } = event;
    const isControlsOwn =
      target instanceof HTMLSelectElement ||
      (target === this.#timeline && key.startsWith("Arrow")) ||
      (key === " " && target instanceof Element && target.matches("button, summary"));
    if (isControlsOwn || event.ctrlKey || event.altKey || event.metaKey) return;

    const ticks = { ",": -1, ".": 1, ArrowLeft: -TICKS_PER_SECOND, ArrowRight: TICKS_PER_SECOND }[key];
    const places = { ArrowUp: -1, ArrowDown: 1 }[key];
    const faster = { "-": -1, "+": 1, "=": 1 }[key];
    if (key === " ") this.#actions.toggle();
    else if (ticks) this.#actions.step(ticks);
    else if (places) this.#actions.shiftKart(places);
    else if (faster) this.#speed.value = String(SPEEDS[this.#speed.selectedIndex + faster] ?? this.speed);
    else return;
    event.preventDefault();
  }
}
