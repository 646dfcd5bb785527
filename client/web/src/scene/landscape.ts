import {
  BufferGeometry,
  Color,
  Float32BufferAttribute,
  Group,
  IcosahedronGeometry,
  InstancedMesh,
  MathUtils,
  Mesh,
  MeshLambertMaterial,
  Object3D,
} from "three";

import type { Course } from "./course.js";
import { hash, noise } from "./noise.js";
import { Shape, SIDES } from "./shape.js";
import { type Pattern, patternMaterial, TILE } from "./surfaces.js";
import { Terrain } from "./terrain.js";

const PLANTS_MAX = 1200;
const BARK = "#75502f";

function conifer(needles: string, tip: string): Shape {
  return new Shape()
    .rod(BARK, [0, -1, 0], [0, 2, 0], 0.3, 0.3, 4)
    .rod(needles, [0, 1.5, 0], [0, 6, 0], 2.6, 0, 7)
    .rod(needles, [0, 4, 0], [0, 8, 0], 2, 0, 7)
    .rod(tip, [0, 6.4, 0], [0, 10, 0], 1.35, 0, 7);
}

function broadleaf(): Shape {
  return new Shape()
    .rod(BARK, [0, -1, 0], [0, 3.5, 0], 0.42, 0.28, 5)
    .add("#58a83a", new IcosahedronGeometry(2.6), [0, 5.2, 0])
    .add("#76bc42", new IcosahedronGeometry(1.8), [1.7, 4.1, 0.5], [1, 0, 0])
    .add("#4a9838", new IcosahedronGeometry(1.7), [-1.5, 4, -0.7], [0, 0, 1]);
}

function cactus(): Shape {
  const green = "#55984e";
  const shape = new Shape().rod(green, [0, -1, 0], [0, 4.8, 0], 0.45, 0.36, 6);
  for (const side of SIDES) {
    const y = 2 + 0.4 * side;
    shape.rod(green, [0, y - 0.3, 0], [1.2 * side, y, 0], 0.26, 0.26, 4);
    shape.rod(green, [1.1 * side, y - 0.2, 0], [1.2 * side, y + 1.6, 0], 0.3, 0.22, 5);
  }
  return shape;
}

const boulder = (colour: string) => new Shape().add(colour, new IcosahedronGeometry(1.7).scale(1.3, 0.9, 1));

interface Climate {
  pattern: Pattern;
  lowland: string;
  cliff: string;
  mountainHeight: number;
  /** Plants a hectare, where they grow at all. */
  density: number;
  plants: () => Shape[];
}

const GREEN: Climate = {
  pattern: "turf",
  lowland: "#6cab42",
  cliff: "#5f8a58",
  mountainHeight: 170,
  density: 55,
  plants: () => [conifer("#2c7545", "#3a8a4c"), broadleaf()],
};
const DESERT: Climate = {
  pattern: "soft",
  lowland: "#e8bd78",
  cliff: "#c4794a",
  mountainHeight: 130,
  density: 22,
  plants: () => [cactus(), boulder("#c98652")],
};
const SNOW: Climate = {
  pattern: "soft",
  lowland: "#f4f8ff",
  cliff: "#8d9bb3",
  mountainHeight: 280,
  density: 40,
  plants: () => [conifer("#2a6650", "#f0f6fc"), conifer("#35755c", "#dbe9f2"), boulder("#9aa6b8")],
};

function climateOf({ mesh, materials }: Course): Climate {
  const counts = { road: 0, grass: 0, sand: 0, ice: 0 };
  for (const material of mesh.materials) counts[materials[material]?.surface ?? "road"]++;
  if (counts.ice > Math.max(counts.grass, counts.sand)) return SNOW;
  return counts.sand > counts.grass ? DESERT : GREEN;
}

function land({ posts, columns }: Terrain, climate: Climate): Mesh {
  const indices = posts.flatMap((_, at) =>
    (at + 1) % columns === 0 || at + columns >= posts.length
      ? []
      : [at, at + columns, at + 1, at + 1, at + columns, at + columns + 1],
  );
  const geometry = new BufferGeometry().setFromPoints(posts.map((post) => post.position)).setIndex(indices);
  geometry.computeVertexNormals();
  const normals = geometry.getAttribute("normal");
  const [lowland, cliff] = [new Color(climate.lowland), new Color(climate.cliff)];
  const colours = posts.flatMap(({ position }, at) => {
    const steepness = MathUtils.smoothstep(1 - normals.getY(at), 0.03, 0.25);
    const shade = 0.85 + 0.3 * noise(position.x / 30, position.z / 30);
    return lowland.clone().lerp(cliff, steepness).multiplyScalar(shade).toArray();
  });
  const uvs = posts.flatMap(({ position }) => [position.x / TILE, position.z / TILE]);
  geometry.setAttribute("color", new Float32BufferAttribute(colours, 3));
  geometry.setAttribute("uv", new Float32BufferAttribute(uvs, 2));
  const mesh = new Mesh(geometry, Object.assign(patternMaterial(climate.pattern), { flatShading: true }));
  mesh.receiveShadow = true;
  return mesh;
}

function plants({ posts }: Terrain, climate: Climate, clearance: number): InstancedMesh[] {
  // On the grid's lines, where the land's height is known exactly.
  const spots = posts.flatMap(({ position, away }, at) => {
    const next = posts[at + 1];
    if (!next || Math.min(away, next.away) < clearance || Math.max(away, next.away) > 200) return [];
    const hectares = (next.position.x - position.x) ** 2 / 10_000;
    const wooded = noise(position.x / 50, position.z / 50) > 0.4;
    const chance = (wooded ? 1 : 0.1) * climate.density * hectares * Math.min(1, 40 / away);
    return hash(at, 0) < chance ? [position.clone().lerp(next.position, hash(at, 1))] : [];
  });
  const kept = spots.filter((_, index) => hash(index, 2) * spots.length < PLANTS_MAX);
  const placer = new Object3D();
  return climate.plants().map((shape, kind, kinds) => {
    const own = kept.filter((_, index) => Math.floor(hash(index, 3) * kinds.length) === kind);
    const material = new MeshLambertMaterial({ vertexColors: true, flatShading: true });
    const mesh = new InstancedMesh(shape.build(), material, own.length);
    for (const [index, spot] of own.entries()) {
      placer.position.copy(spot);
      placer.rotation.y = 2 * Math.PI * hash(index, 4);
      placer.scale.setScalar(0.8 + 0.7 * hash(index, 5));
      placer.updateMatrix();
      mesh.setMatrixAt(index, placer.matrix);
      mesh.setColorAt(index, new Color(0.75 + 0.5 * hash(index, 6), 0.85 + 0.25 * hash(index, 7), 0.9));
    }
    mesh.castShadow = true;
    return mesh;
  });
}

/** Under the road wherever it is a bridge, unless another stretch passes below. */
function piers(course: Course, terrain: Terrain): Mesh[] {
  const shape = new Shape();
  for (const node of course.road.filter((_, index) => index % 4 === 0)) {
    for (const across of [-0.7 * node.leftWidth, 0.7 * node.rightWidth]) {
      const deck = course.ground(node.centre.clone().addScaledVector(node.right, across), 2.5, 2.5)?.point;
      if (!deck) continue;
      const height = deck.y - terrain.heightUnder(deck);
      if (height < 2.5 || course.ground(deck, -1, height)) continue;
      shape.rod("#c4c1b8", [deck.x, deck.y - height, deck.z], [deck.x, deck.y - 0.4, deck.z], 0.6, 0.6, 6);
    }
  }
  return shape.empty ? [] : [new Mesh(shape.build(), new MeshLambertMaterial({ vertexColors: true }))];
}

/** Land, mountains and plants round a track, to suit its surfaces. */
export function landscape(course: Course): Group {
  const climate = climateOf(course);
  const terrain = new Terrain(course, climate.mountainHeight);
  return new Group().add(
    land(terrain, climate),
    ...plants(terrain, climate, course.bare ? 1 : 30),
    ...(course.bare ? piers(course, terrain) : []),
  );
}
