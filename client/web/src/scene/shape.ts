import {
  BufferAttribute,
  type BufferGeometry,
  Color,
  type ColorRepresentation as Colour,
  CylinderGeometry,
  Euler,
  ExtrudeGeometry,
  Quaternion,
  Shape as Outline,
  SphereGeometry,
  TorusGeometry,
  Vector2,
  Vector3,
} from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

import type { Vector3 as Triple } from "../generated/types.js";

export const UP: Readonly<Vector3> = new Vector3(0, 1, 0);
export const ORIGIN: Triple = [0, 0, 0];
export const SIDES = [-1, 1] as const;
/** Turns what stands in the xy plane to lie flat, with its y pointing forward. */
export const FLAT: Triple = [Math.PI / 2, 0, 0];

/** Joins coloured solids into one geometry, which costs one draw call. y is up and z is forward. */
export class Shape {
  readonly #parts: BufferGeometry[] = [];

  add(colour: Colour, solid: BufferGeometry, at = ORIGIN, turn = ORIGIN): this {
    const part = solid.index ? solid.toNonIndexed() : solid;
    part.applyQuaternion(new Quaternion().setFromEuler(new Euler(...turn))).translate(...at);
    const colours = new Float32Array(3 * part.getAttribute("position").count);
    const linear = new Color(colour);
    for (let offset = 0; offset < colours.length; offset += 3) linear.toArray(colours, offset);
    this.#parts.push(part.deleteAttribute("uv").setAttribute("color", new BufferAttribute(colours, 3)));
    return this;
  }

  box(colour: Colour, at: Triple, size: Triple, turn = ORIGIN): this {
    return this.add(colour, new RoundedBoxGeometry(...size, 1, 0.3 * Math.min(...size)), at, turn);
  }

  ball(colour: Colour, at: Triple, radius: number | Triple): this {
    const radii: Triple = typeof radius === "number" ? [radius, radius, radius] : radius;
    return this.add(colour, new SphereGeometry(1, 14, 9).scale(...radii), at);
  }

  rod(colour: Colour, from: Triple, to: Triple, radius: number, endRadius = radius, sides = 10): this {
    const span = new Vector3(...to).sub(new Vector3(...from));
    const length = span.length();
    const solid = new CylinderGeometry(endRadius, radius, length, sides).translate(0, length / 2, 0);
    solid.applyQuaternion(new Quaternion().setFromUnitVectors(UP, span.normalize()));
    return this.add(colour, solid, from);
  }

  /** In the xy plane. `share` of a whole turn is drawn, anticlockwise from x. */
  ring(colour: Colour, at: Triple, radius: number, thickness: number, turn = ORIGIN, share = 1): this {
    const solid = new TorusGeometry(radius, thickness, 7, Math.ceil(18 * share), 2 * Math.PI * share);
    return this.add(colour, solid, at, turn);
  }

  /** A polygon in the xy plane, given as x, y, x, y and so on. */
  plate(colour: Colour, outline: number[], depth: number, at = ORIGIN, turn = ORIGIN): this {
    const points = Array.from({ length: outline.length / 2 }, (_, i) =>
      new Vector2().fromArray(outline, 2 * i),
    );
    const solid = new ExtrudeGeometry(new Outline(points), { depth, bevelEnabled: false });
    return this.add(colour, solid.translate(0, 0, -depth / 2), at, turn);
  }

  get empty(): boolean {
    return this.#parts.length === 0;
  }

  build(): BufferGeometry {
    return mergeGeometries(this.#parts);
  }
}
