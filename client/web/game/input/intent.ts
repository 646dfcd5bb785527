import { Button, type Controls, type Model } from "kartstep";

/** What a player asks for on one device, whatever the vehicle. */
export interface Intent {
  /** To the right, from -1 to 1. */
  steer: number;
  /** Forwards, from -1 to 1. */
  push: number;
  accelerate: boolean;
  brake: boolean;
  drift: boolean;
  item: boolean;
  recover: boolean;
}

/** Full lock at full speed asks for just more than a road's grip. */
const gripLock = 0.875;

export function controlsOf(intents: Intent[], model: Model): Controls {
  const furthest = (axis: "steer" | "push") =>
    intents.reduce((most, intent) => (Math.abs(intent[axis]) > Math.abs(most) ? intent[axis] : most), 0);
  let buttons = 0;
  for (const name of ["accelerate", "brake", "drift", "item", "recover"] as const) {
    if (intents.some((intent) => intent[name])) buttons |= Button[name];
  }
  // A car reverses only with the stick pulled back, so its brake pulls it. That would make a plane climb.
  const reverses = model !== "dkrPlane" && (buttons & Button.brake) !== 0;
  return {
    x: furthest("steer") * (model === "grip" ? gripLock : 1),
    y: reverses ? -1 : furthest("push"),
    buttons,
  };
}

/** Rescaled, so that the first degree of steering is not lost with the dead zone. */
export function beyondDeadZone(axis: number, deadZone: number): number {
  return Math.sign(axis) * Math.min(Math.max(0, Math.abs(axis) - deadZone) / (1 - deadZone), 1);
}

/** The page shows the hints, or the touch controls, of the device that was used last. */
export function noteDevice(device: "keyboard" | "gamepad" | "touch"): void {
  if (document.body.dataset.device !== device) document.body.dataset.device = device;
}
