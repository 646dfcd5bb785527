import { byId } from "../dom.js";
import { beyondDeadZone, type Intent, noteDevice } from "./intent.js";

const names = ["steer", "brake", "drift", "item", "recover"] as const;

/** A bar to steer on, and buttons. The throttle is open unless the brake is held, as two thumbs are all there is. */
export class TouchControls {
  /** The latest event of the finger on each control. */
  readonly #fingers = new Map<(typeof names)[number], PointerEvent>();

  constructor(onChange: () => void) {
    if (matchMedia("(pointer: coarse)").matches) noteDevice("touch");
    addEventListener("pointerdown", (event) => {
      if (event.pointerType === "touch") noteDevice("touch");
    });
    for (const name of names) {
      const control = byId(`touch-${name}`);
      control.addEventListener("pointerdown", (event) => {
        control.setPointerCapture(event.pointerId);
        this.#fingers.set(name, event);
        onChange();
      });
      control.addEventListener("pointermove", (event) => {
        if (this.#fingers.get(name)?.pointerId === event.pointerId) this.#fingers.set(name, event);
      });
    }
    for (const type of ["pointerup", "pointercancel"] as const) {
      addEventListener(type, (event) => {
        for (const [name, finger] of this.#fingers)
          if (finger.pointerId === event.pointerId) this.#fingers.delete(name);
        onChange();
      });
    }
    byId("touch").addEventListener("contextmenu", (event) => {
      event.preventDefault();
    });
  }

  release(): void {
    this.#fingers.clear();
  }

  read(): Intent[] {
    if (document.body.dataset.device !== "touch") return [];
    const [steer, push] = this.#stick();
    byId("touch-knob").style.setProperty("--steer", String(steer));
    for (const name of names) byId(`touch-${name}`).classList.toggle("pressed", this.#fingers.has(name));
    const [, brake = false, drift = false, item = false, recover = false] = names.map((name) =>
      this.#fingers.has(name),
    );
    return [{ steer, push, accelerate: !brake, brake, drift, item, recover }];
  }

  #stick(): [steer: number, push: number] {
    const finger = this.#fingers.get("steer");
    if (!finger) return [0, 0];
    const { x, y, width, height } = byId("touch-steer").getBoundingClientRect();
    return [
      beyondDeadZone((finger.clientX - x - width / 2) / (0.36 * width), 0.08),
      beyondDeadZone((y + height / 2 - finger.clientY) / (0.6 * height), 0.5),
    ];
  }
}
