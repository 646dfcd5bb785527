import { Color, Group, type Texture, Triangle, Vector3 } from "three";

import { Barriers } from "./barriers.js";
import type { Course, RoadNode } from "./course.js";
import { UP } from "./shape.js";
import { Sheet } from "./sheet.js";
import { type Finish, finishesOf, type Pattern, patternMaterial, TILE } from "./surfaces.js";

type Corners = [Vector3, Vector3, Vector3];

/** Metres. A lower wall in an arena is an obstacle, and stays solid. */
const ARENA_RIM_HEIGHT = 6;
const OBSTACLE: Finish = { pattern: "soft", colour: new Color("#e8483a") };
const ARROW_SIZE = 3;

/** Projects the texture along the axis that the triangle most nearly faces. */
function groundUvs(corners: Corners): number[] {
  const normal = Triangle.getNormal(...corners, new Vector3());
  const level = Math.abs(normal.y) > 0.6;
  const facesX = Math.abs(normal.x) > Math.abs(normal.z);
  return corners.flatMap(({ x, y, z }) =>
    level ? [x / TILE, z / TILE] : [(facesX ? z : x) / TILE, y / TILE],
  );
}

/** Points the arrows down the road. */
function zipperUvs(corners: Corners, road: RoadNode[]): number[] {
  const away = (node: RoadNode) => node.centre.distanceToSquared(corners[0]);
  if (road.length === 0) return corners.flatMap(({ x, z }) => [x / ARROW_SIZE, z / ARROW_SIZE]);
  const node = road.reduce((nearest, next) => (away(next) < away(nearest) ? next : nearest));
  return corners.flatMap((corner) => {
    const offset = corner.clone().sub(node.centre);
    return [
      offset.dot(node.right) / ARROW_SIZE + 0.5,
      (node.distance + offset.dot(node.forward)) / ARROW_SIZE,
    ];
  });
}

/** Stripes each edge of a floor that has a drop beyond it, since the land below looks like more floor. */
function markDrops(sheet: Sheet, course: Course, [a, b, c]: Corners): void {
  for (const [from, to] of [
    [a, b],
    [b, c],
    [c, a],
  ] as const) {
    const inward = UP.clone().cross(to.clone().sub(from)).normalize();
    const middle = from.clone().lerp(to, 0.5).addScaledVector(UP, 0.5);
    const beyond = middle.clone().addScaledVector(inward, -0.3);
    if (course.ground(beyond, 0, 10) ?? course.cast(middle.addScaledVector(inward, 0.3), beyond)) continue;
    const at = (end: Vector3, inset: number, rise: number) =>
      end.clone().addScaledVector(inward, inset).addScaledVector(UP, rise);
    const span: [number, number] = [0, Math.ceil(from.distanceTo(to) / 1.5)];
    sheet.quad(at(from, 0, 0.04), at(to, 0, 0.04), at(to, 0.9, 0.04), at(from, 0.9, 0.04), span);
    sheet.quad(at(from, 0, 0.04), at(to, 0, 0.04), at(to, 0, -10), at(from, 0, -10), span, 6);
  }
}

/** The mesh that karts collide with, in one draw call for each pattern. */
export class TrackModel extends Group {
  #arrows: Texture | null = null;

  constructor(course: Course) {
    super();
    const sheets = new Map<Pattern, Sheet>();
    const sheetOf = (pattern: Pattern) => {
      const sheet = sheets.get(pattern) ?? new Sheet();
      sheets.set(pattern, sheet);
      return sheet;
    };
    const barriers = new Barriers();
    const finishes = course.materials.map(finishesOf);
    const bareArena = course.bare && course.info.layout === "arena";

    for (const { corners, material, wall } of course.triangles()) {
      if (wall && course.bare && barriers.take(corners, bareArena ? ARENA_RIM_HEIGHT : 0)) continue;
      if (!wall && bareArena) markDrops(sheetOf("hazard"), course, corners);
      const finish = wall && bareArena ? OBSTACLE : finishes[material]?.[wall ? "wall" : "floor"];
      if (!finish) continue;
      const uvs = finish.pattern === "zipper" ? zipperUvs(corners, course.road) : groundUvs(corners);
      sheetOf(finish.pattern).triangle(corners, uvs, finish.colour);
    }

    for (const [pattern, sheet] of sheets) {
      const material = patternMaterial(pattern);
      this.#arrows ??= material.emissiveMap;
      const mesh = sheet.mesh(material);
      // An imported mesh is too large to draw twice, and its tunnels have no lamps.
      mesh.castShadow = course.bare;
      this.add(mesh);
    }
    if (course.bare) this.add(...barriers.meshes());
  }

  animate(clock: number): void {
    this.#arrows?.offset.setY(-((2 * clock) % 1));
  }
}
