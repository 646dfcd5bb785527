import { type ColorRepresentation as Colour, IcosahedronGeometry } from "three";

import type { Look, Vector3 as Triple } from "../generated/types.js";
import { BLACK, RED, STEEL, WHITE } from "./colours.js";
import { FLAT, ORIGIN, Shape, SIDES } from "./shape.js";

const GOLD = "#ffd23c";

/** Calls `add` with `count` angles round a circle. */
function around(count: number, add: (sin: number, cos: number, angle: number, index: number) => void): void {
  for (let index = 0; index < count; index++) {
    const angle = (2 * Math.PI * index) / count;
    add(Math.sin(angle), Math.cos(angle), angle, index);
  }
}

/** Each has a radius of about 1, is centred on the origin, and faces z. */
export const OBJECT_MODELS: Record<Look, (shape: Shape, colour: Colour) => void> = {
  box(shape, colour) {
    shape.box(colour, ORIGIN, [1.5, 1.5, 1.5]);
    // A question mark on each side.
    around(4, (sin, cos, angle) => {
      const at = (y: number): Triple => [0.76 * sin, y, 0.76 * cos];
      shape.ring(WHITE, at(0.22), 0.22, 0.075, [0, angle, -Math.PI / 2], 0.75);
      shape.rod(WHITE, at(0.04), at(-0.2), 0.075).rod(WHITE, at(-0.33), at(-0.48), 0.08);
    });
  },
  balloon(shape, colour) {
    shape.ball(colour, [0, 0.2, 0], [0.78, 0.92, 0.78]).rod(colour, [0, -0.85, 0], [0, -0.65, 0], 0.14, 0.03);
    shape.rod(WHITE, [0, -1.4, 0], [0, -0.8, 0], 0.02, 0.02, 4);
  },
  banana(shape, colour) {
    const point = (step: number): Triple => [Math.sin(0.36 * step), 0.65 - Math.cos(0.36 * step), 0];
    const girth = (step: number) => 0.3 - 0.024 * step ** 2;
    for (let step = -3; step < 3; step++) {
      shape.rod(colour, point(step - 0.1), point(step + 1.1), girth(step), girth(step + 1), 7);
    }
    shape.rod("#5c3d1c", point(3), point(3.7), 0.08, 0.07, 5);
  },
  boost(shape, colour) {
    const arrow = [0, 0.5, 0.8, -0.15, 0.8, -0.6, 0, 0, -0.8, -0.6, -0.8, -0.15];
    shape.plate(colour, arrow, 0.35, [0, 0.45, 0]).plate(WHITE, arrow, 0.3, [0, -0.3, 0]);
  },
  slick(shape, colour) {
    shape.ball(colour, [0, -0.25, 0], 0.7).rod(colour, [0, 0.12, 0], [0, 1, 0], 0.59, 0, 14);
  },
  missile(shape, colour) {
    shape.rod(WHITE, [0, 0, -0.9], [0, 0, 0.4], 0.33).ball(colour, [0, 0, 0.4], [0.35, 0.35, 0.65]);
    around(4, (_sin, _cos, angle) => shape.box(colour, [0, 0, -0.7], [1.2, 0.07, 0.45], [0, 0, angle / 2]));
  },
  disc(shape, colour) {
    shape.ball(colour, ORIGIN, [0.9, 0.4, 0.9]).ring(WHITE, ORIGIN, 0.88, 0.14, FLAT);
    around(3, (sin, cos) => shape.ball(WHITE, [0.5 * sin, 0.3, 0.5 * cos], [0.17, 0.08, 0.17]));
  },
  bomb(shape, colour) {
    shape.ball(colour, ORIGIN, 0.8).rod(STEEL, [0, 0.7, 0], [0, 0.95, 0], 0.22);
    shape.rod(WHITE, [0, 0.9, 0], [0.2, 1.25, 0], 0.05).ball(GOLD, [0.22, 1.28, 0], 0.13);
  },
  mine(shape, colour) {
    shape.ball(colour, ORIGIN, [0.78, 0.45, 0.78]).ball(RED, [0, 0.42, 0], 0.2);
    around(8, (sin, cos) =>
      shape.rod(STEEL, [0.6 * sin, 0.1, 0.6 * cos], [1.1 * sin, 0.4, 1.1 * cos], 0.14, 0, 5),
    );
  },
  bubble(shape, colour) {
    shape.ball(colour, ORIGIN, 1).ball(WHITE, [0.35, 0.55, 0.35], 0.16);
  },
  shield(shape, colour) {
    const outline = [0, 1, 0.8, 0.7, 0.7, -0.3, 0, -1, -0.7, -0.3, -0.8, 0.7];
    shape.plate(WHITE, outline, 0.2).plate(
      colour,
      outline.map((length) => 0.78 * length),
      0.32,
    );
  },
  magnet(shape, colour) {
    shape.ring(colour, ORIGIN, 0.6, 0.26, [0, 0, Math.PI], 0.5);
    for (const side of SIDES) {
      shape.rod(colour, [0.6 * side, 0, 0], [0.6 * side, 0.45, 0], 0.26);
      shape.rod(WHITE, [0.6 * side, 0.45, 0], [0.6 * side, 0.85, 0], 0.26);
    }
  },
  bolt(shape, colour) {
    shape.plate(colour, [0.45, 1, 0.15, 0.2, 0.6, 0.2, -0.45, -1, -0.15, -0.2, -0.6, -0.2], 0.28);
  },
  ball(shape, colour) {
    // The corners of the solid within poke through as patches.
    shape.ball(colour, ORIGIN, 1).add(BLACK, new IcosahedronGeometry(1.1));
  },
  pillar(shape, colour) {
    for (let band = 0; band < 5; band++) {
      shape.rod(
        band % 2 === 0 ? colour : WHITE,
        [0, 0.6 * band - 1, 0],
        [0, 0.6 * band - 0.4, 0],
        0.96,
        0.96,
        16,
      );
    }
  },
  ring(shape, colour) {
    around(8, (_sin, _cos, angle, index) =>
      shape.ring(index % 2 === 0 ? colour : WHITE, ORIGIN, 1, 0.1, [0, 0, angle], 1 / 8),
    );
  },
};

/** A slick that has been dropped. */
export function puddle(shape: Shape, colour: Colour): void {
  shape.ball(colour, ORIGIN, [0.85, 0.025, 0.85]);
  around(5, (sin, cos, _angle, index) => {
    const size = 0.3 + 0.08 * (index % 3);
    shape.ball(colour, [0.62 * sin, 0, 0.62 * cos], [size, 0.02, size]);
  });
}
