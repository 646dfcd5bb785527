import { Vector3 } from "three";

import type * as t from "../generated/types.js";
import type { Track } from "../track.js";
import { UP } from "./shape.js";

export interface RoadNode {
  centre: Vector3;
  /** Level unit vectors. */
  forward: Vector3;
  right: Vector3;
  /** Metres from the centre to each edge. */
  leftWidth: number;
  rightWidth: number;
  /** Metres into the lap. */
  distance: number;
}

export interface RayHit {
  point: Vector3;
  normal: Vector3;
  distance: number;
  triangle: number;
}

const BAKED_MATERIALS = ["road", "grass", "sand", "ice", "wall"];

function nodesOf(path: t.Path): RoadNode[] {
  const count = path.distances.length;
  const point = (points: Float32Array, index: number) => {
    const node = path.closed ? (index + count) % count : Math.min(Math.max(index, 0), count - 1);
    return new Vector3().fromArray(points, 3 * node);
  };
  return Array.from(path.distances, (distance, index) => {
    const centre = point(path.centres, index);
    const forward = point(path.centres, index + 1).sub(point(path.centres, index - 1));
    forward.setY(0).normalize();
    const leftWidth = point(path.leftEdges, index).distanceTo(centre);
    const rightWidth = point(path.rightEdges, index).distanceTo(centre);
    return { centre, forward, right: forward.clone().cross(UP), leftWidth, rightWidth, distance };
  });
}

/** A track as the scene reads it. It borrows the handle. */
export class Course {
  readonly info: t.TrackInfo;
  readonly mesh: t.Mesh;
  readonly materials: t.Material[];
  /** The lap. An arena has none. */
  readonly road: RoadNode[];
  /** It was baked from a line or a floor plan, so it has no scenery of its own and is given some. */
  readonly bare: boolean;

  constructor(readonly track: Track) {
    this.info = track.info();
    this.mesh = track.mesh();
    this.materials = track.materials();
    const [lap] = track.paths();
    this.road = lap ? nodesOf(lap) : [];
    this.bare = this.materials.every(({ name, zipper }) => zipper || BAKED_MATERIALS.includes(name));
  }

  *triangles(): Generator<{ corners: [Vector3, Vector3, Vector3]; material: number; wall: boolean }> {
    const { vertices, indices, materials, walls } = this.mesh;
    const corner = (at: number) => new Vector3().fromArray(vertices, 3 * (indices[at] ?? 0));
    for (const [index, material] of materials.entries()) {
      const first = 3 * index;
      yield {
        corners: [corner(first), corner(first + 1), corner(first + 2)],
        material,
        wall: !!walls[index],
      };
    }
  }

  materialAt(hit: RayHit): t.Material | undefined {
    return this.materials[this.mesh.materials[hit.triangle] ?? -1];
  }

  cast(from: Vector3, to: Vector3): RayHit | undefined {
    const hit = this.track.castRay(from.toArray(), to.toArray());
    return hit && { ...hit, point: new Vector3(...hit.position), normal: new Vector3(...hit.normal) };
  }

  /** The first surface on the way down from `above` metres over a point to `below` metres under it. */
  ground(point: Vector3, above: number, below: number): RayHit | undefined {
    return this.cast(point.clone().setY(point.y + above), point.clone().setY(point.y - below));
  }
}
