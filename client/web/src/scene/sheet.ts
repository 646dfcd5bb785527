import { BufferGeometry, Color, Float32BufferAttribute, type Material, Mesh, type Vector3 } from "three";

const UNTINTED = new Color("white");

/** Collects the textured triangles that share a material. `uvs` has two numbers a corner. */
export class Sheet {
  readonly #positions: number[] = [];
  readonly #uvs: number[] = [];
  readonly #colours: number[] = [];

  triangle(corners: readonly Vector3[], uvs: readonly number[], colour = UNTINTED): void {
    for (const { x, y, z } of corners) {
      this.#positions.push(x, y, z);
      this.#colours.push(colour.r, colour.g, colour.b);
    }
    this.#uvs.push(...uvs);
  }

  /** The texture's u runs from `a` to `b`, and its v from that edge to the edge from `d` to `c`. */
  quad(a: Vector3, b: Vector3, c: Vector3, d: Vector3, [u0, u1]: [number, number], v = 1): void {
    this.triangle([a, b, c], [u0, 0, u1, 0, u1, v]);
    this.triangle([a, c, d], [u0, 0, u1, v, u0, v]);
  }

  mesh(material: Material): Mesh {
    const geometry = new BufferGeometry()
      .setAttribute("position", new Float32BufferAttribute(this.#positions, 3))
      .setAttribute("uv", new Float32BufferAttribute(this.#uvs, 2))
      .setAttribute("color", new Float32BufferAttribute(this.#colours, 3));
    geometry.computeVertexNormals();
    const mesh = new Mesh(geometry, material);
    mesh.receiveShadow = true;
    return mesh;
  }
}
