import { DoubleSide, type Mesh, MeshLambertMaterial, type Vector3 } from "three";

import { WHITE } from "./colours.js";
import { UP } from "./shape.js";
import { Sheet } from "./sheet.js";
import { paint } from "./textures.js";

// All in metres.
const BOARD_HEIGHT = 1.1;
const FOOTING_DEPTH = 1.5;
const BOARD_REPEAT = 12;
const FENCE_REPEAT = 4;

function boardTexture() {
  return paint(512, 128, (pen) => {
    const top = Math.round((128 * BOARD_HEIGHT) / (BOARD_HEIGHT + FOOTING_DEPTH));
    for (const [colour, left, y, width, height] of [
      ["#b4b4b0", 0, 0, 512, 128],
      [WHITE, 1, 4, 254, top - 12],
      ["#1f62d8", 257, 4, 254, top - 12],
      ["#ffc61a", 257, top - 16, 254, 4],
      ["#dc3028", 1, top - 16, 254, 4],
    ] as const) {
      pen.fillStyle = colour;
      pen.fillRect(left, y, width, height);
    }
  });
}

function fenceTexture() {
  return paint(256, 256, (pen) => {
    pen.strokeStyle = "#dfe5ec70";
    for (let x = -256; x < 256; x += 32) pen.stroke(new Path2D(`M${x} 0l256 256m0 -256l-256 256`));
    pen.fillStyle = "#77808e";
    pen.fillRect(0, 0, 6, 256);
    pen.fillRect(0, 2, 256, 4);
  });
}

/** Draws a baked track's tall walls as boards with a fence above, so that the land shows through. */
export class Barriers {
  readonly #boards = new Sheet();
  readonly #fences = new Sheet();
  /** Metres along its wall of each foot, so that the pattern runs on from one stretch to the next. */
  readonly #along = new Map<string, number>();

  /** Takes a triangle if it is half of an upright stretch of wall that is at least `heightMin` high. */
  take(corners: readonly Vector3[], heightMin: number): boolean {
    for (const foot of corners) {
      const top = corners.find(({ x, y, z }) => x === foot.x && z === foot.z && y > foot.y);
      const other = corners.find((corner) => corner !== foot && corner !== top);
      if (!top || !other || top.y - foot.y < heightMin) continue;
      // The half with both feet is drawn for the pair.
      if (other.y < (foot.y + top.y) / 2) this.#addStretch(other, foot, top.y - foot.y);
      return true;
    }
    return false;
  }

  #addStretch(a: Vector3, b: Vector3, height: number): void {
    const [keyA, keyB] = [`${a.x} ${a.z}`, `${b.x} ${b.z}`];
    const length = a.distanceTo(b);
    const start = this.#along.get(keyA) ?? (this.#along.get(keyB) ?? length) - length;
    this.#along.set(keyA, start).set(keyB, start + length);
    const band = (sheet: Sheet, bottom: number, top: number, repeat: number) => {
      const over = (foot: Vector3, rise: number) => foot.clone().addScaledVector(UP, rise);
      const span: [number, number] = [start / repeat, (start + length) / repeat];
      sheet.quad(over(a, bottom), over(b, bottom), over(b, top), over(a, top), span);
    };
    band(this.#boards, -FOOTING_DEPTH, Math.min(height, BOARD_HEIGHT), BOARD_REPEAT);
    if (height > BOARD_HEIGHT) band(this.#fences, BOARD_HEIGHT, height, FENCE_REPEAT);
  }

  meshes(): Mesh[] {
    const side = DoubleSide;
    const boards = this.#boards.mesh(new MeshLambertMaterial({ map: boardTexture(), side }));
    boards.castShadow = true;
    const wire = { map: fenceTexture(), side, transparent: true, depthWrite: false, forceSinglePass: true };
    const fences = this.#fences.mesh(new MeshLambertMaterial(wire));
    fences.receiveShadow = false;
    fences.renderOrder = 1;
    return [boards, fences];
  }
}
