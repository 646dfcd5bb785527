import { Color, SphereGeometry } from "three";

import type { Model, Vector3 as Triple } from "../generated/types.js";
import { BLACK, STEEL, WHITE } from "./colours.js";
import { ORIGIN, Shape, SIDES } from "./shape.js";

/** A part that moves about its own origin. */
export interface Limb {
  shape: Shape;
  at: Triple;
  motion: "steers" | "rolls" | "strides" | "whirls";
}

/** In metres, standing on y = 0 and facing z. */
export interface VehicleModel {
  body: Shape;
  limbs: Limb[];
  /** Where a boost's flames start. */
  exhausts: Triple[];
  /** Radians by which it banks into a turn; negative if it rolls outward. */
  lean: number;
}

const GLASS = "#16263f";
const ENGINE = "#4a4f5a";
/** Turns a plate so that its x points forward. */
const LENGTHWISE: Triple = [0, -Math.PI / 2, 0];

const darker = (paint: string) => new Color(paint).multiplyScalar(0.4);
const pair = (x: number, y: number, z: number) => SIDES.map((side): Triple => [side * x, y, z]);

function addHelmet(shape: Shape, paint: string, at: Triple): void {
  shape.ball(WHITE, at, 0.18);
  shape.add(GLASS, new SphereGeometry(0.187, 10, 4, 0.5, Math.PI - 1, 1.15, 0.7), at);
  shape.ball(paint, [at[0], at[1] + 0.01, at[2] - 0.01], [0.085, 0.188, 0.188]);
}

function addDriver(shape: Shape, paint: string, y: number, z: number): void {
  shape.ball(darker(paint), [0, y + 0.16, z], [0.2, 0.24, 0.15]);
  addHelmet(shape, paint, [0, y + 0.5, z + 0.02]);
  shape.ring(BLACK, [0, y + 0.2, z + 0.36], 0.11, 0.022, [0.4, 0, 0]);
  for (const side of SIDES) {
    shape.rod(darker(paint), [0.18 * side, y + 0.27, z], [0.12 * side, y + 0.2, z + 0.34], 0.06, 0.045, 6);
  }
}

function addPipes(shape: Shape, ends: Triple[], radius: number): Triple[] {
  for (const [x, y, z] of ends) {
    shape.rod(STEEL, [0.8 * x, y - 0.04, z + 0.3], [x, y, z], 0.7 * radius, radius);
    shape.rod(BLACK, [x, y, z + 0.02], [x, y, z - 0.008], 0.7 * radius);
  }
  return ends;
}

/** The hub's height is the wheel's radius. */
function axle(paint: string, hub: Triple, width: number, motion: Limb["motion"]): Limb[] {
  const radius = hub[1];
  const half = width / 2;
  const shape = new Shape()
    .rod(BLACK, [0.04 - half, 0, 0], [half - 0.04, 0, 0], radius, radius, 16)
    .rod(STEEL, [-half - 0.004, 0, 0], [half + 0.004, 0, 0], 0.55 * radius)
    .box(paint, ORIGIN, [width + 0.03, radius, 0.25 * radius]);
  for (const side of SIDES)
    shape.rod(BLACK, [side * (half - 0.04), 0, 0], [side * half, 0, 0], radius, 0.8 * radius, 16);
  return pair(...hub).map((at) => ({ shape, at, motion }));
}

function racer(paint: string): VehicleModel {
  const body = new Shape()
    .box(paint, [0, 0.3, -0.12], [0.56, 0.3, 1.15])
    .ball(paint, [0, 0.29, 0.42], [0.25, 0.16, 0.55])
    .ball(WHITE, [0, 0.325, 0.44], [0.09, 0.138, 0.47])
    .box(WHITE, [0, 0.14, 0.86], [0.92, 0.05, 0.2])
    .box(ENGINE, [0, 0.33, -0.68], [0.44, 0.24, 0.24])
    .box(paint, [0, 0.7, -0.76], [0.92, 0.045, 0.28], [0.2, 0, 0])
    .rod(ENGINE, [-0.5, 0.19, 0.55], [0.5, 0.19, 0.55], 0.03);
  for (const side of SIDES) {
    body.box(paint, [0.35 * side, 0.24, 0.04], [0.22, 0.2, 0.54]);
    body.box(WHITE, [0.47 * side, 0.7, -0.76], [0.03, 0.18, 0.33]);
    body.rod(BLACK, [0.14 * side, 0.4, -0.66], [0.18 * side, 0.69, -0.76], 0.022);
  }
  addDriver(body, paint, 0.38, -0.2);
  const limbs = [
    ...axle(paint, [0.5, 0.19, 0.55], 0.2, "steers"),
    ...axle(paint, [0.5, 0.26, -0.52], 0.3, "rolls"),
  ];
  return { body, limbs, exhausts: addPipes(body, pair(0.14, 0.32, -0.92), 0.07), lean: -0.06 };
}

function buggy(paint: string): VehicleModel {
  const body = new Shape()
    .box(paint, [0, 0.38, -0.05], [0.72, 0.32, 1.4])
    .box(WHITE, [0, 0.52, 0.4], [0.2, 0.06, 0.46])
    .box(STEEL, [0, 0.25, 0.74], [0.84, 0.09, 0.12])
    .ring(STEEL, [0, 0.72, -0.46], 0.33, 0.035, ORIGIN, 0.5)
    .ring(BLACK, [0, 0.52, -0.78], 0.13, 0.065);
  for (const side of SIDES) {
    body.rod(STEEL, [0.33 * side, 0.45, -0.46], [0.33 * side, 0.72, -0.46], 0.035);
    body.ball("#fff2b0", [0.23 * side, 0.47, 0.65], 0.085);
  }
  addDriver(body, paint, 0.44, -0.16);
  const limbs = [
    ...axle(paint, [0.5, 0.25, 0.48], 0.24, "steers"),
    ...axle(paint, [0.51, 0.28, -0.48], 0.28, "rolls"),
  ];
  return { body, limbs, exhausts: addPipes(body, pair(0.26, 0.3, -0.9), 0.06), lean: -0.09 };
}

function goKart(paint: string, vehicle: string): VehicleModel {
  const bulk = vehicle.endsWith("light") ? 0.85 : vehicle.endsWith("heavy") ? 1.25 : 1;
  const body = new Shape()
    .box(ENGINE, [0, 0.13, 0], [0.66, 0.07, 1.4])
    .box(paint, [0, 0.2, 0.72], [0.86 * bulk, 0.16 * bulk, 0.3])
    .box(paint, [0, 0.33, 0.42], [0.3, 0.09, 0.52], [0.55, 0, 0])
    .box(paint, [0, 0.36, -0.38], [0.44, 0.42, 0.1], [-0.2, 0, 0])
    .box(ENGINE, [0, 0.29, -0.6], [0.42 * bulk, 0.24 * bulk, 0.28])
    .box(paint, [0, 0.17, -0.82], [1.05, 0.1, 0.1]);
  for (const side of SIDES) {
    body.box(paint, [0.43 * side, 0.19, 0.02], [0.2 * bulk, 0.17 * bulk, 0.56]);
    body.rod(darker(paint), [0.1 * side, 0.26, -0.1], [0.17 * side, 0.22, 0.45], 0.075, 0.06, 6);
  }
  addDriver(body, paint, 0.28, -0.2);
  const limbs = [
    ...axle(paint, [0.47, 0.16 * bulk, 0.46], 0.2 * bulk, "steers"),
    ...axle(paint, [0.49, 0.2 * bulk, -0.52], 0.28 * bulk, "rolls"),
  ];
  return { body, limbs, exhausts: addPipes(body, pair(0.15, 0.44, -0.9), 0.07 * bulk), lean: -0.05 };
}

function pod(paint: string): VehicleModel {
  const body = new Shape()
    .ball(paint, [0, 0.42, -0.62], [0.28, 0.2, 0.48])
    .box(WHITE, [0, 0.45, -0.9], [0.7, 0.04, 0.2])
    .rod("#ff8cf5", [-0.4, 0.48, 0.85], [0.4, 0.48, 0.85], 0.02);
  for (const [x, y, z] of pair(0.48, 0.48, 0.1)) {
    body.rod(paint, [x, y, z + 0.2], [x, y, z + 0.9], 0.18, 0.21).ring(WHITE, [x, y, z + 0.9], 0.19, 0.04);
    body.rod(ENGINE, [x, y, z], [x, y, z + 0.2], 0.12, 0.18).ball("#8fe4ff", [x, y, z], 0.09);
    body.rod(STEEL, [x, y, z + 0.9], [x, y, z + 1.15], 0.13, 0);
    body.rod(BLACK, [0.75 * x, y, z + 0.25], [0.25 * x, y, -0.35], 0.014, 0.014, 4);
    body.plate(WHITE, [0, 0, 0.45, 0, 0, 0.2], 0.025, [x, y + 0.16, z + 0.25], LENGTHWISE);
  }
  addDriver(body, paint, 0.38, -0.68);
  return { body, limbs: [], exhausts: pair(0.48, 0.48, 0.08), lean: 0.35 };
}

function roadster(paint: string): VehicleModel {
  const body = new Shape()
    .ball(paint, [0, 0.32, 0.05], [0.4, 0.22, 0.92])
    .ball(WHITE, [0, 0.36, 0.35], [0.12, 0.18, 0.55])
    .ball(GLASS, [0, 0.54, 0.24], [0.22, 0.14, 0.08])
    .box(ENGINE, [0, 0.32, -0.62], [0.6, 0.22, 0.36]);
  for (const at of pair(0.3, 0.36, -0.8)) {
    body.plate(paint, [0.05, 0, 0.6, 0, 0.1, 0.36, -0.1, 0.36], 0.05, at, LENGTHWISE);
  }
  addDriver(body, paint, 0.36, -0.2);
  const limbs = [
    ...axle(paint, [0.46, 0.21, 0.5], 0.2, "steers"),
    ...axle(paint, [0.48, 0.23, -0.48], 0.24, "rolls"),
  ];
  return { body, limbs, exhausts: addPipes(body, pair(0.15, 0.33, -0.94), 0.09), lean: -0.07 };
}

function runner(paint: string): VehicleModel {
  const body = new Shape()
    .ball(paint, [0, 0.7, 0.04], [0.2, 0.26, 0.17])
    .box(WHITE, [0, 0.74, -0.14], [0.24, 0.28, 0.12]);
  addHelmet(body, paint, [0, 1.07, 0.1]);
  const leg = new Shape()
    .rod(darker(paint), ORIGIN, [0, -0.44, 0], 0.08, 0.055, 6)
    .box(WHITE, [0, -0.46, 0.05], [0.15, 0.12, 0.28]);
  const arm = new Shape()
    .rod(paint, ORIGIN, [0, -0.22, -0.06], 0.06, 0.05, 6)
    .rod(paint, [0, -0.22, -0.06], [0, -0.26, 0.15], 0.05, 0.05, 6)
    .ball(WHITE, [0, -0.26, 0.18], 0.07);
  const limbs = [
    ...pair(0.11, 0.52, 0).map((at): Limb => ({ shape: leg, at, motion: "strides" })),
    ...pair(0.24, 0.85, 0.05).map((at): Limb => ({ shape: arm, at, motion: "strides" })),
  ];
  return { body, limbs, exhausts: [[0, 0.68, -0.2]], lean: 0.3 };
}

function plane(paint: string): VehicleModel {
  const body = new Shape()
    .ball(paint, [0, 0.55, 0.15], [0.29, 0.27, 0.68])
    .rod(paint, [0, 0.55, -0.2], [0, 0.62, -1], 0.22, 0.06)
    .ring(STEEL, [0, 0.55, 0.68], 0.16, 0.06)
    .box(WHITE, [0, 0.46, 0.2], [2, 0.06, 0.48])
    .box(WHITE, [0, 0.63, -0.88], [0.8, 0.04, 0.24])
    .plate(paint, [0, 0, 0.4, 0, 0.14, 0.38, -0.03, 0.38], 0.04, [0, 0.62, -1], LENGTHWISE);
  for (const side of SIDES) {
    body.box(paint, [0.9 * side, 0.46, 0.2], [0.28, 0.075, 0.5]);
    body.rod(STEEL, [0.2 * side, 0.45, 0.3], [0.32 * side, 0.12, 0.35], 0.02);
    body.ball(BLACK, [0.33 * side, 0.11, 0.35], [0.05, 0.11, 0.11]);
  }
  addDriver(body, paint, 0.52, -0.08);
  const propeller = new Shape()
    .ball(BLACK, ORIGIN, [0.46, 0.05, 0.015])
    .ball(WHITE, ORIGIN, [0.08, 0.08, 0.12]);
  const limbs: Limb[] = [{ shape: propeller, at: [0, 0.55, 0.85], motion: "whirls" }];
  return { body, limbs, exhausts: pair(0.3, 0.55, -0.1), lean: 0 };
}

export const VEHICLE_MODELS: Record<Model, (paint: string, vehicle: string) => VehicleModel> = {
  dkr: racer,
  dkrExact: buggy,
  dkrPlane: plane,
  grip: roadster,
  kart: goKart,
  momentum: runner,
  pod,
};
