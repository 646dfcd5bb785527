import { Box3, MathUtils, Vector3 } from "three";

import type { Course } from "./course.js";
import { noise } from "./noise.js";

/** A corner of the terrain's grid. */
export interface Post {
  position: Vector3;
  /** The highest that the land may be here without showing through the track. */
  ceiling: number;
  /** The nearest post that has track over it, and the metres to it. */
  nearest?: Post;
  away: number;
}

/** Grid lines beyond the track on each side, each further from the last. */
const OUTER_LINES = 30;
const INNER_CELLS_MAX = 120;

class Axis {
  readonly lines: number[];
  readonly #step: number;

  constructor(
    readonly low: number,
    high: number,
  ) {
    this.#step = Math.max(7, (high - low) / INNER_CELLS_MAX);
    const cells = Math.floor((high - low) / this.#step) + 1;
    this.lines = Array.from({ length: cells + 2 * OUTER_LINES + 1 }, (_, line) => {
      const inner = MathUtils.clamp(line - OUTER_LINES, 0, cells);
      const outer = line - OUTER_LINES - inner;
      return low + this.#step * (inner + Math.sign(outer) * 10 * (1.1 ** Math.abs(outer) - 1));
    });
  }

  /** For a coordinate within the track's bounds. */
  cell(at: number): number {
    return OUTER_LINES + Math.floor((at - this.low) / this.#step);
  }
}

/** A height field that meets the track from below, and rises to mountains away from it. */
export class Terrain {
  /** Row after row. */
  readonly posts: Post[];
  readonly columns: number;
  readonly #x: Axis;
  readonly #z: Axis;

  constructor(course: Course, mountainHeight: number) {
    const { low, high } = course.mesh;
    this.#x = new Axis(low[0], high[0]);
    this.#z = new Axis(low[2], high[2]);
    this.columns = this.#x.lines.length;
    this.posts = this.#z.lines.flatMap((z) =>
      this.#x.lines.map((x) => ({ position: new Vector3(x, 0, z), ceiling: Infinity, away: Infinity })),
    );
    this.#findCeilings(course);
    this.#findNearest();
    this.#smooth();

    // A gap in an arena or an imported mesh is a fall, and must look like one.
    const pit = course.bare && course.road.length > 0 ? 0 : 10;
    for (const { position, ceiling, away } of this.posts) {
      const bumps = (size: number) => noise(position.x / size, position.z / size);
      const ridges = 0.65 * bumps(190) + 0.35 * bumps(70);
      position.y += 8 * MathUtils.smoothstep(away, 12, 80) * bumps(45) - (course.bare ? 0 : pit);
      position.y += mountainHeight * MathUtils.smoothstep(away, 80, 420) * ridges ** 2;
      position.y = Math.min(position.y, ceiling - pit);
    }
  }

  /** Of the lowest corner of the cell under a point of the track. */
  heightUnder(point: Vector3): number {
    const first = this.#z.cell(point.z) * this.columns + this.#x.cell(point.x);
    const corners = [first, first + 1, first + this.columns, first + this.columns + 1];
    return Math.min(...corners.map((corner) => this.posts[corner]?.position.y ?? point.y));
  }

  #findCeilings(course: Course): void {
    const box = new Box3();
    for (const { corners } of course.triangles()) {
      const { min, max } = box.setFromPoints(corners);
      for (let row = this.#z.cell(min.z); row <= this.#z.cell(max.z) + 1; row++) {
        for (let column = this.#x.cell(min.x); column <= this.#x.cell(max.x) + 1; column++) {
          const post = this.posts[row * this.columns + column];
          if (!post) continue;
          post.ceiling = Math.min(post.ceiling, min.y - 0.3);
          post.nearest = post;
          post.away = 0;
        }
      }
    }
  }

  /** Each post learns from its neighbours, in one sweep each way. */
  #findNearest(): void {
    const { posts, columns } = this;
    const sweep = (order: Post[]) => {
      for (const [index, post] of order.entries()) {
        for (const back of [1, columns - 1, columns, columns + 1]) {
          const nearest = order[index - back]?.nearest;
          if (!nearest) continue;
          const away = nearest.position.distanceTo(post.position);
          if (away < post.away) Object.assign(post, { nearest, away });
        }
      }
    };
    sweep(posts);
    sweep(posts.toReversed());
    sweep(posts);
  }

  /** Starts from the height of the nearest track, and rounds off the steps between its stretches. */
  #smooth(): void {
    const { posts, columns } = this;
    for (const post of posts) post.position.y = post.nearest?.ceiling ?? 0;
    for (let pass = 0; pass < 6; pass++) {
      for (const [index, { position, away }] of posts.entries()) {
        const beside = (offset: number) => posts[index + offset]?.position.y ?? position.y;
        if (away > 0) position.y = (beside(-1) + beside(1) + beside(-columns) + beside(columns)) / 4;
      }
    }
  }
}
