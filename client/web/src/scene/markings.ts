import { BoxGeometry, DoubleSide, Group, Mesh, MeshLambertMaterial, type Texture, type Vector3 } from "three";

import { BLACK, RED, STEEL, WHITE } from "./colours.js";
import type { Course, RoadNode } from "./course.js";
import { Shape, UP } from "./shape.js";
import { Sheet } from "./sheet.js";
import { chequer, paint } from "./textures.js";

/** Metres. A tighter bend has kerbs. */
const KERB_RADIUS = 150;
const GANTRY_CLEARANCE = 6;

/** The point of the road's surface that is `across` metres right of a node, unless it is a zipper. */
function onRoad(course: Course, node: RoadNode, across: number, ahead = 0): Vector3 | undefined {
  const point = node.centre.clone().addScaledVector(node.right, across).addScaledVector(node.forward, ahead);
  // Banking lifts one edge and lowers the other.
  const reach = 1.5 + 0.7 * Math.abs(across);
  const hit = course.ground(point, Math.min(reach, 4), reach);
  return hit && !course.materialAt(hit)?.zipper ? hit.point.addScaledVector(UP, 0.025) : undefined;
}

/** Leaves out a patch that has no ground under it, or a step. */
function addPatch(sheet: Sheet, corners: (Vector3 | undefined)[], span: [number, number], v = 1): void {
  const [a, b, c, d] = corners;
  if (!a || !b || !c || !d) return;
  const steep = (from: Vector3, to: Vector3) => Math.abs(from.y - to.y) > 0.6 * from.distanceTo(to);
  if (!steep(a, c) && !steep(b, d)) sheet.quad(a, b, c, d, span, v);
}

function decal(sheet: Sheet, map: Texture): Mesh {
  const onTop = { transparent: true, depthWrite: false, polygonOffset: true, polygonOffsetFactor: -2 };
  const mesh = sheet.mesh(
    new MeshLambertMaterial({ map, side: DoubleSide, forceSinglePass: true, ...onTop }),
  );
  mesh.renderOrder = -2;
  return mesh;
}

function linesAndKerbs(course: Course): Mesh[] {
  const [edges, dashes, kerbs] = [new Sheet(), new Sheet(), new Sheet()];
  const { road, info } = course;
  for (const [index, from] of road.entries()) {
    const to = road[index + 1] ?? (info.layout === "circuit" ? road[0] : undefined);
    if (!to) break;
    const length = from.centre.distanceTo(to.centre);
    const strip = (sheet: Sheet, middle: (node: RoadNode) => number, width: number, repeat: number) => {
      const corner = (node: RoadNode, side: number) =>
        onRoad(course, node, middle(node) + (side * width) / 2);
      const corners = [corner(from, 1), corner(to, 1), corner(to, -1), corner(from, -1)];
      addPatch(sheet, corners, [from.distance / repeat, (from.distance + length) / repeat]);
    };
    const bends = from.forward.angleTo(to.forward) * KERB_RADIUS > length;
    const [sheet, inset, width] = bends ? [kerbs, 0.6, 1.1] : [edges, 0.35, 0.25];
    strip(sheet, (node) => inset - node.leftWidth, width, 3);
    strip(sheet, (node) => node.rightWidth - inset, width, 3);
    strip(dashes, (node) => (node.rightWidth - node.leftWidth) / 2, 0.2, 8);
  }
  return [
    decal(edges, chequer(WHITE, WHITE, 1)),
    decal(dashes, chequer("#f4f4f0d0", "#f4f4f000", 1)),
    decal(kerbs, chequer(RED, WHITE, 1)),
  ];
}

function crossLine(course: Course, node: RoadNode, colour: string): Mesh {
  const sheet = new Sheet();
  const columns = Math.ceil((node.leftWidth + node.rightWidth) / 0.8);
  const corner = (column: number, ahead: number) =>
    onRoad(course, node, ((node.leftWidth + node.rightWidth) * column) / columns - node.leftWidth, ahead);
  for (let column = 0; column < columns; column++) {
    const corners = [corner(column, 0), corner(column + 1, 0), corner(column + 1, 2.4), corner(column, 2.4)];
    addPatch(sheet, corners, [column / 2, (column + 1) / 2], 1.5);
  }
  const mesh = decal(sheet, chequer(colour, WHITE));
  mesh.renderOrder++;
  return mesh;
}

function bannerTexture(word: string, colour: string, aspect: number): Texture {
  const width = Math.min(Math.round(96 * aspect), 2048);
  return paint(width, 96, (pen) => {
    for (let square = 0; square * 32 < 3 * width + 96; square++) {
      pen.fillStyle = square % 2 === 0 ? colour : WHITE;
      pen.fillRect(32 * Math.floor(square / 3), 32 * (square % 3), 32, 32);
    }
    pen.fillStyle = RED;
    pen.fillRect(width / 2 - 190, 0, 380, 96);
    pen.fillStyle = WHITE;
    pen.font = "italic 900 72px system-ui, sans-serif";
    pen.textAlign = "center";
    pen.fillText(word, width / 2, 74, 340);
  });
}

function gantry(course: Course, node: RoadNode, word: string, colour: string): Group {
  // Karts would drive through the legs, so those stand behind the walls, if there are any.
  const legAt = (side: number, width: number) => {
    const from = node.centre.clone().add(UP);
    const reach = width + (course.bare ? 15 : 4);
    const wall = course.cast(from, from.clone().addScaledVector(node.right, side * reach));
    return Math.max(wall?.distance ?? width + 1, width) + 0.5;
  };
  const [left, right] = [legAt(-1, node.leftWidth), -legAt(1, node.rightWidth)];
  const [bottom, top] = [GANTRY_CLEARANCE, GANTRY_CLEARANCE + 2];
  const frame = new Shape();
  for (const x of [left, right]) {
    frame.box(RED, [x, top / 2 - 1, 0], [0.7, top + 3, 0.7]);
    frame.rod(STEEL, [x, top, 0], [x, top + 3, 0], 0.06);
    frame.plate("#ffc61a", [0, 0, 1.9, 0.5, 0, 1], 0.04, [x, top + 2, 0]);
  }
  for (const y of [bottom, top]) frame.rod(RED, [left, y, 0], [right, y, 0], 0.2);
  const map = bannerTexture(word, colour, (left - right) / 2);
  const banner = new Mesh(new BoxGeometry(left - right, 2, 0.2), new MeshLambertMaterial({ map }));
  banner.position.set((left + right) / 2, bottom + 1, 0);

  const group = new Group().add(
    banner,
    new Mesh(frame.build(), new MeshLambertMaterial({ vertexColors: true })),
  );
  for (const part of group.children) part.castShadow = true;
  group.position.copy(node.centre);
  group.rotation.y = Math.atan2(node.forward.x, node.forward.z);
  return group;
}

/** What is painted on the road, and the gantries over its start and finish. */
export function markings(course: Course): Group {
  const { road, info } = course;
  const group = new Group();
  const addLine = (node: RoadNode | undefined, word: string, colour: string) => {
    if (node) group.add(crossLine(course, node, colour), gantry(course, node, word, colour));
  };
  if (course.bare && road.length > 0) group.add(...linesAndKerbs(course));
  addLine(road[info.finishNode], info.layout === "sprint" ? "FINISH" : "KARTSTEP", BLACK);
  if (info.layout === "sprint") addLine(road[info.startNode], "START", "#22a84a");
  return group;
}
