import { CanvasTexture, NoColorSpace, RepeatWrapping, SRGBColorSpace, type Texture } from "three";

import { noise } from "./noise.js";

/** A repeating texture, painted here so that the scene needs no files. */
export function paint(width: number, height: number, draw: (pen: CanvasRenderingContext2D) => void): Texture {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  // In main memory, since it is read once and never shown.
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (pen) draw(pen);
  const texture = new CanvasTexture(canvas);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.colorSpace = SRGBColorSpace;
  texture.anisotropy = 4;
  return texture;
}

/** White, darkened by layers of noise: the first has 4 bumps across, and each further one twice as many. */
export function grain(strengths: readonly number[]): Texture {
  const size = 256;
  const texture = paint(size, size, (pen) => {
    const image = pen.createImageData(size, size);
    for (let pixel = 0; pixel < size * size; pixel++) {
      const [x, y] = [(pixel % size) / size, Math.floor(pixel / size) / size];
      const shade = strengths.reduce((sum, strength, layer) => {
        const bumps = 4 << layer;
        return sum - strength * noise(x * bumps + 0.37 * layer, y * bumps + 0.61 * layer, bumps);
      }, 1);
      image.data.fill(255 * shade, 4 * pixel, 4 * pixel + 3)[4 * pixel + 3] = 255;
    }
    pen.putImageData(image, 0, 0);
  });
  texture.colorSpace = NoColorSpace;
  return texture;
}

/** Two by two squares, or with one row, stripes along u. */
export function chequer(first: string, second: string, rows = 2): Texture {
  return paint(128, 64 * rows, (pen) => {
    for (let square = 0; square < 2 * rows; square++) {
      pen.fillStyle = square === 0 || square === 3 ? first : second;
      pen.fillRect(64 * (square % 2), 64 * (square >> 1), 64, 64);
    }
  });
}

/** Bands that point along v. */
export function chevrons(ground: string, band: string): Texture {
  return paint(128, 128, (pen) => {
    pen.fillStyle = ground;
    pen.fillRect(0, 0, 128, 128);
    pen.fillStyle = band;
    pen.fill(new Path2D("M0 70 64 4 128 70V124L64 58 0 124Z"));
  });
}

/** A black spot that fades to its edge. */
export function softSpot(): Texture {
  return paint(64, 64, (pen) => {
    const fade = pen.createRadialGradient(32, 32, 10, 32, 32, 31);
    fade.addColorStop(0, "#000");
    fade.addColorStop(1, "#0000");
    pen.fillStyle = fade;
    pen.fillRect(0, 0, 64, 64);
  });
}
