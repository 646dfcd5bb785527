import type { Mesh, Path } from "../generated/types.js";
import type { Session } from "../session.js";
import { BLACK, kartColour, WHITE } from "./colours.js";

type Point = readonly [x: number, z: number];

/** CSS pixels round the track. */
const MARGIN = 10;

function pointsOf(xyz: Float32Array): Point[] {
  return Array.from({ length: xyz.length / 3 }, (_, index) => [xyz[3 * index] ?? 0, xyz[3 * index + 2] ?? 0]);
}

function trace(outline: Path2D, points: readonly Point[], closed: boolean): void {
  for (const [index, point] of points.entries()) outline[index === 0 ? "moveTo" : "lineTo"](...point);
  if (closed && points[0]) outline.lineTo(...points[0]);
}

function roadsOf(paths: Path[]): Path2D {
  const outline = new Path2D();
  for (const path of paths) trace(outline, pointsOf(path.centres), path.closed);
  return outline;
}

function floorOf({ vertices, indices, walls }: Mesh): Path2D {
  const outline = new Path2D();
  const points = pointsOf(vertices);
  for (const [triangle, wall] of walls.entries()) {
    const corners = Array.from(
      indices.subarray(3 * triangle, 3 * triangle + 3),
      (at): Point => points[at] ?? [0, 0],
    );
    if (!wall) trace(outline, corners, true);
  }
  return outline;
}

interface Plan {
  session: Session;
  /** In metres: the roads' centre lines, or an arena's floor. */
  outline: Path2D;
  isArena: boolean;
  low: Point;
  high: Point;
  finish: Point | undefined;
}

/** The track from above, with a dot for each kart, on a clear background. Size the canvas with CSS. */
export class Minimap {
  readonly #canvas: HTMLCanvasElement;
  /** The track alone, since an arena's floor is too slow to fill in each frame. */
  #backdrop: ImageData | undefined;
  #plan: Plan | undefined;

  constructor(canvas: HTMLCanvasElement) {
    this.#canvas = canvas;
  }

  /** Shows the session's current race. */
  load(session: Session): void {
    this.#plan = this.#backdrop = undefined;
    const track = session.track();
    if (!track) return;
    const paths = track.paths();
    const mesh = paths.length === 0 ? track.mesh() : undefined;
    const points = mesh ? pointsOf(mesh.vertices) : paths.flatMap((path) => pointsOf(path.centres));
    const extreme = (pick: (a: number, b: number) => number) =>
      points.reduce((a, b) => [pick(a[0], b[0]), pick(a[1], b[1])]);
    this.#plan = {
      session,
      outline: mesh ? floorOf(mesh) : roadsOf(paths),
      isArena: mesh !== undefined,
      low: extreme(Math.min),
      high: extreme(Math.max),
      finish: mesh ? undefined : points[track.info().finishNode],
    };
    track.free();
  }

  draw(followed: number): void {
    const canvas = this.#canvas;
    const { clientWidth: width, clientHeight: height } = canvas;
    const pen = canvas.getContext("2d", { willReadFrequently: true });
    if (!pen || !this.#plan || Math.min(width, height) <= 2 * MARGIN) return;
    const { session, low, high } = this.#plan;
    const ratio = Math.min(devicePixelRatio, 2);
    const [columns, rows] = [Math.round(width * ratio), Math.round(height * ratio)];
    if (canvas.width !== columns || canvas.height !== rows) {
      Object.assign(canvas, { width: columns, height: rows });
      this.#backdrop = undefined;
    }

    // Metres to a CSS pixel.
    const pixel = Math.max(
      (high[0] - low[0]) / (width - 2 * MARGIN),
      (high[1] - low[1]) / (height - 2 * MARGIN),
    );
    pen.reset();
    pen.translate(columns / 2, rows / 2);
    pen.scale(ratio / pixel, ratio / pixel);
    pen.translate(-(low[0] + high[0]) / 2, -(low[1] + high[1]) / 2);
    if (this.#backdrop) pen.putImageData(this.#backdrop, 0, 0);
    else {
      drawTrack(pen, this.#plan, pixel);
      this.#backdrop = pen.getImageData(0, 0, columns, rows);
    }

    const karts = session.karts().filter((kart) => !kart.eliminated || kart.index === followed);
    for (const kart of karts.sort((a, b) => Number(a.index === followed) - Number(b.index === followed))) {
      const [x, , z] = session.pose(kart.index)?.position ?? [0, 0, 0];
      pen.beginPath();
      pen.arc(x, z, (kart.index === followed ? 5.5 : 3.5) * pixel, 0, 2 * Math.PI);
      pen.fillStyle = kartColour(kart.index, kart.team);
      pen.strokeStyle = kart.index === followed ? WHITE : BLACK;
      pen.lineWidth = (kart.index === followed ? 2 : 1) * pixel;
      pen.fill();
      pen.stroke();
    }
  }
}

function drawTrack(pen: CanvasRenderingContext2D, { outline, isArena, finish }: Plan, pixel: number): void {
  pen.lineJoin = pen.lineCap = "round";
  pen.fillStyle = "#dfe6f299";
  if (isArena) pen.fill(outline);
  for (const [colour, width] of isArena
    ? []
    : ([
        ["#10141f99", 8],
        ["#dfe6f2", 4],
      ] as const)) {
    pen.strokeStyle = colour;
    pen.lineWidth = width * pixel;
    pen.stroke(outline);
  }
  if (!finish) return;
  const side = 4.5 * pixel;
  for (let square = 0; square < 4; square++) {
    pen.fillStyle = square === 0 || square === 3 ? BLACK : WHITE;
    pen.fillRect(finish[0] - side * (square % 2), finish[1] - side * (square >> 1), side, side);
  }
}
