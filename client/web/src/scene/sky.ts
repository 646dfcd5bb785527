import {
  BackSide,
  BoxGeometry,
  type Camera,
  Color,
  DirectionalLight,
  Group,
  HemisphereLight,
  Mesh,
  Quaternion,
  ShaderMaterial,
  Vector3,
} from "three";

import { discard } from "./dispose.js";
import { grain } from "./textures.js";

export const HAZE = "#cbe2f6";
const SUNWARD = new Vector3(-0.45, 0.75, -0.48).normalize();
/** Shadows fall in a square of this many metres, ahead of the camera. */
const SHADOW_SPAN = 110;
const SHADOW_TEXELS = 2048;

const vertexShader = `
  varying vec3 ray;
  void main() {
    ray = position;
    gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww;
  }`;

const fragmentShader = `
  uniform sampler2D clouds;
  uniform vec3 haze, zenith, sunward;
  uniform float drift;
  varying vec3 ray;
  void main() {
    vec3 way = normalize(ray);
    float up = max(way.y, 0.0);
    vec3 colour = mix(haze, zenith, 1.0 - pow(1.0 - up, 5.0));
    vec2 overhead = 0.2 * way.xz / (up + 0.22) + drift;
    float thickness = texture2D(clouds, overhead).r;
    float shaded = smoothstep(-0.03, 0.08, texture2D(clouds, overhead + 0.012 * sunward.xz).r - thickness);
    float cover = smoothstep(0.53, 0.64, thickness) * smoothstep(0.01, 0.16, up);
    colour = mix(colour, mix(vec3(1.0), vec3(0.74, 0.8, 0.9), shaded), 0.95 * cover);
    float sun = max(dot(way, sunward), 0.0);
    gl_FragColor = vec4(colour + vec3(1.0, 0.9, 0.65) * (pow(sun, 900.0) * 2.0 + pow(sun, 30.0) * 0.2), 1.0);
    #include <colorspace_fragment>
  }`;

/** The sky and its light. */
export class Sky extends Group {
  readonly #sun = new DirectionalLight("#fff1d6", 2.5);
  readonly #sunAxes = new Quaternion();
  readonly #uniforms = {
    clouds: { value: grain([0.46, 0.27, 0.14, 0.08, 0.05]) },
    haze: { value: new Color(HAZE) },
    zenith: { value: new Color("#2f7be6") },
    sunward: { value: SUNWARD },
    drift: { value: 0 },
  };

  constructor() {
    super();
    const uniforms = this.#uniforms;
    const material = new ShaderMaterial({ uniforms, vertexShader, fragmentShader, side: BackSide });
    const dome = new Mesh(new BoxGeometry(2, 2, 2), material);
    dome.frustumCulled = false;
    // After the land, so that only the pixels that are left are shaded.
    dome.renderOrder = 1;

    const { shadow } = this.#sun;
    const half = SHADOW_SPAN / 2;
    Object.assign(shadow.camera, { left: -half, right: half, top: half, bottom: -half, far: 300 });
    shadow.mapSize.setScalar(SHADOW_TEXELS);
    shadow.bias = -0.0004;
    shadow.normalBias = 0.05;
    shadow.camera.lookAt(SUNWARD.clone().negate());
    this.#sunAxes.copy(shadow.camera.quaternion);
    this.#sun.castShadow = true;
    this.add(dome, this.#sun, this.#sun.target, new HemisphereLight("#dbe9ff", "#b0a58c", 1.9));
  }

  update(camera: Camera, clock: number): void {
    this.#uniforms.drift.value = (0.002 * clock) % 1;
    const focus = camera.getWorldDirection(this.#sun.target.position);
    focus.multiplyScalar(0.38 * SHADOW_SPAN).add(camera.position);
    // Moving by whole texels keeps the shadows' edges from crawling.
    const texel = SHADOW_SPAN / SHADOW_TEXELS;
    focus.applyQuaternion(this.#sunAxes.clone().invert()).divideScalar(texel).round();
    focus.multiplyScalar(texel).applyQuaternion(this.#sunAxes);
    this.#sun.position.copy(focus).addScaledVector(SUNWARD, 150);
  }

  free(): void {
    discard(this);
    this.#sun.dispose();
    this.#uniforms.clouds.value.dispose();
  }
}
