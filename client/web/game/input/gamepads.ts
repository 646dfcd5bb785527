import { beyondDeadZone, type Intent, noteDevice } from "./intent.js";
import type { Command } from "./navigation.js";

/** The standard mapping. */
const buttons = {
  a: 0,
  b: 1,
  x: 2,
  y: 3,
  lb: 4,
  rb: 5,
  lt: 6,
  rt: 7,
  back: 8,
  start: 9,
  up: 12,
  down: 13,
  left: 14,
  right: 15,
};

const stickDeadZone = 0.15;

function connected(): Gamepad[] {
  // Some browsers have no gamepads for a page that came by plain HTTP.
  return "getGamepads" in navigator ? navigator.getGamepads().filter((pad) => pad !== null) : [];
}

const isDown = (pad: Gamepad, ...names: (keyof typeof buttons)[]) =>
  names.some((name) => (pad.buttons[buttons[name]]?.value ?? 0) > 0.25);

function intentOf(pad: Gamepad): Intent {
  const [x = 0, y = 0] = pad.axes;
  return {
    steer: Number(isDown(pad, "right")) - Number(isDown(pad, "left")) || beyondDeadZone(x, stickDeadZone),
    push: Number(isDown(pad, "up")) - Number(isDown(pad, "down")) || beyondDeadZone(-y, stickDeadZone),
    accelerate: isDown(pad, "a", "rt"),
    brake: isDown(pad, "b", "lt"),
    drift: isDown(pad, "rb"),
    item: isDown(pad, "lb", "x"),
    recover: isDown(pad, "y"),
  };
}

function commandsOf(pad: Gamepad): Command[] {
  const { steer, push } = intentOf(pad);
  const held: Record<Command, boolean> = {
    left: steer < -0.6,
    right: steer > 0.6,
    up: push > 0.6,
    down: push < -0.6,
    accept: isDown(pad, "a"),
    back: isDown(pad, "b"),
    menu: isDown(pad, "start"),
    mute: isDown(pad, "back"),
  };
  return (Object.keys(held) as Command[]).filter((command) => held[command]);
}

export class Gamepads {
  #held: Command[] = [];

  read(): Intent[] {
    return connected().map(intentOf);
  }

  /** Those that have begun since the last call. */
  takeCommands(): Command[] {
    const before = this.#held;
    this.#held = connected().flatMap(commandsOf);
    const begun = this.#held.filter((command) => !before.includes(command));
    if (begun.length > 0) noteDevice("gamepad");
    return begun;
  }
}
