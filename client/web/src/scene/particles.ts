import {
  Color,
  type ColorRepresentation,
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
  type Vector3,
} from "three";

export interface ParticleStyle {
  /** Seconds. With 0, it lasts for one frame. */
  life: number;
  /** Radii in metres, at birth and at death. */
  size: readonly [number, number];
  opacity: number;
  /** 1 adds light, and 0 covers what is behind. */
  glow: number;
  /** Metres a second squared, upward. */
  lift: number;
}

interface Particle {
  style: ParticleStyle;
  position: Vector3;
  velocity: Vector3;
  colour: Color;
  age: number;
}

const CAPACITY = 1500;
/** Centre and radius, colour and opacity, and glow. */
const STRIDE = 9;

const vertexShader = `
  attribute vec4 sphere, tint;
  attribute float glow;
  varying vec2 corner;
  varying vec4 colour;
  void main() {
    vec4 seen = viewMatrix * vec4(sphere.xyz, 1.0);
    corner = position.xy;
    colour = vec4(tint.rgb, 1.0 - glow) * tint.a * smoothstep(1.0, 3.0, -seen.z);
    gl_Position = projectionMatrix * (seen + vec4(corner * sphere.w, 0.0, 0.0));
  }`;

const fragmentShader = `
  varying vec2 corner;
  varying vec4 colour;
  void main() { gl_FragColor = colour * (1.0 - smoothstep(0.3, 1.0, length(corner))); }`;

/** Every spark and puff, in one draw call. */
export class Particles extends Mesh<InstancedBufferGeometry, ShaderMaterial> {
  readonly #buffer = new InstancedInterleavedBuffer(new Float32Array(CAPACITY * STRIDE), STRIDE);
  #alive: Particle[] = [];

  constructor() {
    const blend = { transparent: true, premultipliedAlpha: true, depthWrite: false };
    super(new InstancedBufferGeometry(), new ShaderMaterial({ vertexShader, fragmentShader, ...blend }));
    const square = new PlaneGeometry(2, 2);
    this.#buffer.setUsage(DynamicDrawUsage);
    this.geometry
      .setIndex(square.index)
      .setAttribute("position", square.getAttribute("position"))
      .setAttribute("sphere", new InterleavedBufferAttribute(this.#buffer, 4, 0))
      .setAttribute("tint", new InterleavedBufferAttribute(this.#buffer, 4, 4))
      .setAttribute("glow", new InterleavedBufferAttribute(this.#buffer, 1, 8));
    this.frustumCulled = false;
    this.renderOrder = 2;
  }

  /** Keeps the vectors. */
  emit(style: ParticleStyle, colour: ColorRepresentation, position: Vector3, velocity: Vector3): void {
    if (this.#alive.length === CAPACITY) return;
    this.#alive.push({ style, position, velocity, colour: new Color(colour).convertLinearToSRGB(), age: 0 });
  }

  removeAll(): void {
    this.#alive = [];
  }

  advance(seconds: number): void {
    for (const particle of this.#alive) {
      particle.age += seconds;
      particle.velocity.y += particle.style.lift * seconds;
      particle.position.addScaledVector(particle.velocity, seconds);
    }
    this.#alive = this.#alive.filter(({ age, style }) => age < style.life);
  }

  upload(): void {
    for (const [index, { style, position, colour, age }] of this.#alive.entries()) {
      const spent = style.life > 0 ? age / style.life : 0;
      const radius = style.size[0] + (style.size[1] - style.size[0]) * spent;
      const opacity = style.opacity * (1 - spent ** 2);
      this.#buffer.set(
        [...position, radius, colour.r, colour.g, colour.b, opacity, style.glow],
        index * STRIDE,
      );
    }
    this.#buffer.needsUpdate = true;
    this.geometry.instanceCount = this.#alive.length;
  }
}
