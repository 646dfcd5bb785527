import { MathUtils, type PerspectiveCamera, Sprite, SpriteMaterial, Vector2 } from "three";

import { paint } from "./textures.js";

const [WIDTH, HEIGHT] = [384, 64];
/** CSS pixels. */
const SHOWN_HEIGHT = 28;

export class NameTag extends Sprite {
  /** The share of the sprite's width that the name fills. */
  #filled = 1;

  constructor(name: string, colour: string) {
    super(new SpriteMaterial({ sizeAttenuation: false, depthWrite: false, fog: false }));
    this.material.map = paint(WIDTH, HEIGHT, (pen) => {
      pen.font = "bold 30px system-ui, sans-serif";
      pen.textAlign = "center";
      const width = Math.min(pen.measureText(name).width, WIDTH - 32) + 28;
      this.#filled = width / WIDTH;
      pen.fillStyle = "#10141fb0";
      pen.roundRect((WIDTH - width) / 2, 2, width, 44, 22);
      pen.fill();
      pen.fillStyle = "white";
      pen.fillText(name, WIDTH / 2, 34, WIDTH - 32);
      pen.fillStyle = colour;
      pen.fill(new Path2D(`M${WIDTH / 2 - 12} 48h24l-12 14z`));
    });
    this.center.set(0.5, 0);
    this.renderOrder = 3;
  }

  /** Sizes tags for a view `height` CSS pixels high, and hides each that a nearer one would overlap. */
  static arrange(tags: NameTag[], camera: PerspectiveCamera, height: number): void {
    const away = (tag: NameTag) => tag.position.distanceTo(camera.position);
    const pixelsPerUnit = new Vector2(camera.aspect, 1).multiplyScalar(height / 2);
    const scale = (2 * Math.tan(MathUtils.degToRad(camera.fov / 2)) * SHOWN_HEIGHT) / height;
    const shown: { at: Vector2; width: number }[] = [];
    for (const tag of tags.toSorted((a, b) => away(a) - away(b))) {
      const { x, y, z } = tag.position.clone().project(camera);
      const at = new Vector2(x, y).multiply(pixelsPerUnit);
      const width = (tag.#filled * SHOWN_HEIGHT * WIDTH) / HEIGHT;
      const covered = shown.some(
        (other) =>
          Math.abs(other.at.x - at.x) < (other.width + width) / 2 &&
          Math.abs(other.at.y - at.y) < SHOWN_HEIGHT,
      );
      tag.material.opacity = Math.min(away(tag) - 4.5, (60 - away(tag)) / 15, 1);
      tag.visible = z < 1 && !covered && tag.material.opacity > 0;
      tag.scale.set((scale * WIDTH) / HEIGHT, scale, 1);
      if (tag.visible) shown.push({ at, width });
    }
  }
}
