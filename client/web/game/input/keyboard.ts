import { type Intent, noteDevice } from "./intent.js";

/** By place on the keyboard, so that WASD is a cross in every layout. */
const keys = {
  left: ["ArrowLeft", "KeyA"],
  right: ["ArrowRight", "KeyD"],
  accelerate: ["ArrowUp", "KeyW"],
  brake: ["ArrowDown", "KeyS"],
  climb: ["KeyQ", "KeyI"],
  dive: ["KeyZ", "KeyK"],
  drift: ["Space", "ShiftLeft"],
  item: ["KeyE", "KeyX", "KeyF"],
  throwBack: ["KeyF"],
  recover: ["KeyR", "Backspace"],
};

/** A tap lasts at least a tick. */
const tapMs = 34;
/** Some games throw when the button is released, so the stick stays back for longer. */
const throwMs = 100;

export class Keyboard {
  /** When each key's latest press began and ends. */
  readonly #presses = new Map<string, { fromMs: number; untilMs: number }>();

  constructor(isDriving: () => boolean, onChange: () => void) {
    addEventListener("keydown", (event) => {
      if (event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey || event.altKey) return;
      if (!Object.values(keys).flat().includes(event.code)) return;
      noteDevice("keyboard");
      if (isDriving()) event.preventDefault();
      this.#presses.set(event.code, { fromMs: performance.now(), untilMs: Infinity });
      onChange();
    });
    addEventListener("keyup", (event) => {
      const press = this.#presses.get(event.code);
      if (press) press.untilMs = Math.max(performance.now(), press.fromMs + tapMs);
      onChange();
    });
  }

  release(): void {
    this.#presses.clear();
  }

  read(): Intent {
    const nowMs = performance.now();
    const isDown = (action: keyof typeof keys, extraMs = 0) =>
      keys[action].some((code) => nowMs < (this.#presses.get(code)?.untilMs ?? -Infinity) + extraMs);
    return {
      steer: Number(isDown("right")) - Number(isDown("left")),
      push: isDown("throwBack", throwMs) ? -1 : Number(isDown("dive")) - Number(isDown("climb")),
      accelerate: isDown("accelerate"),
      brake: isDown("brake"),
      drift: isDown("drift"),
      item: isDown("item"),
      recover: isDown("recover"),
    };
  }
}
