import { MathUtils } from "three";

/** From 0 to 1, and always the same for two integers, so that a track looks the same to everyone. */
export function hash(x: number, y: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y + 0x9e37, 0x165667b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** Smooth, from 0 to 1, with bumps one unit apart. It repeats after `period`, a power of two. */
export function noise(x: number, y: number, period = 4096): number {
  const [column, row] = [Math.floor(x), Math.floor(y)];
  const at = (right: number, down: number) =>
    hash((column + right) & (period - 1), (row + down) & (period - 1));
  const across = MathUtils.smoothstep(x - column, 0, 1);
  return MathUtils.lerp(
    MathUtils.lerp(at(0, 0), at(1, 0), across),
    MathUtils.lerp(at(0, 1), at(1, 1), across),
    MathUtils.smoothstep(y - row, 0, 1),
  );
}
