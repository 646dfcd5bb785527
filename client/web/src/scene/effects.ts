import { type ColorRepresentation as Colour, type Object3D, Vector3 } from "three";

import type { GameObject, Kart, Kind, Material, Pose, RaceEvent } from "../generated/types.js";
import { Particles, type ParticleStyle } from "./particles.js";
import { SIDES } from "./shape.js";

const SPARK: ParticleStyle = { life: 0.3, size: [0.075, 0.02], opacity: 1, glow: 0.4, lift: -9 };
const CONFETTI: ParticleStyle = { life: 1.4, size: [0.09, 0.07], opacity: 1, glow: 0, lift: -5 };
const SMOKE: ParticleStyle = { life: 0.5, size: [0.12, 0.5], opacity: 0.3, glow: 0, lift: 1.5 };
const FIRE: ParticleStyle = { life: 0.55, size: [0.7, 1.7], opacity: 0.85, glow: 0.4, lift: 4 };
const FLASH: ParticleStyle = { life: 0.25, size: [0.8, 2], opacity: 0.8, glow: 0.7, lift: 0 };
const TRAIL: ParticleStyle = { life: 0.3, size: [0.28, 0.08], opacity: 0.6, glow: 0.4, lift: 0 };
/** Drawn afresh in each frame. */
const LIGHT: ParticleStyle = { life: 0, size: [0.13, 0.13], opacity: 1, glow: 0.4, lift: 0 };

/** By the mini-turbo that a drift has earned. */
const CHARGE_COLOURS = ["#fff3c4", "#38b0ff", "#ff8a1c", "#d85cff"];
const DUST_COLOURS = { road: undefined, grass: "#7fa04a", sand: "#e6c88e", ice: "#eaf7ff" };
/** Seconds for which an object that has gone may still be the cause of a blast. */
const BLAST_DELAY_MAX = 0.6;

const scatter = (length: number) => new Vector3().randomDirection().multiplyScalar(length * Math.random());

/** Turns what karts and objects do into particles. */
export class Effects {
  readonly particles = new Particles();
  #seconds = 0;
  #clock = 0;
  #objects: readonly GameObject[] = [];
  #gone: { object: GameObject; clock: number }[] = [];

  constructor(
    readonly kinds: readonly Kind[],
    readonly materials: readonly Material[],
  ) {}

  /** Starts a frame. */
  advance(seconds: number, clock: number, objects: readonly GameObject[]): void {
    this.#seconds = seconds;
    this.#clock = clock;
    this.particles.advance(seconds);
    const present = new Set(objects.map(({ id }) => id));
    this.#gone = [
      ...this.#objects.filter(({ id }) => !present.has(id)).map((object) => ({ object, clock })),
      ...this.#gone.filter((entry) => clock - entry.clock < BLAST_DELAY_MAX),
    ];
    this.#objects = objects;

    for (const object of objects) {
      const kind = this.kinds[object.kind];
      const velocity = new Vector3(...object.velocity);
      if (kind?.role !== "danger" || velocity.length() < 8) continue;
      this.#repeat(70, () => {
        const at = new Vector3(...object.position).addScaledVector(velocity, -seconds * Math.random());
        this.particles.emit(TRAIL, kind.look === "missile" ? "#ffa030" : kind.colour, at, scatter(1));
      });
    }
  }

  /** What a kart gives off all the while. */
  trail(kart: Kart, pose: Pose, chassis: Object3D): void {
    const { particles } = this;
    const at = (x: number, y: number, z: number) => new Vector3(x, y, z).applyMatrix4(chassis.matrixWorld);
    const carried = (share: number, spread: number) =>
      scatter(spread).addScaledVector(new Vector3(...pose.velocity), share);
    const surface = this.materials[kart.material]?.surface;

    for (const side of surface && Math.abs(kart.speed) > 4 ? SIDES : []) {
      const tyre = () => at(0.5 * side, 0.12, -0.75);
      const sliding = kart.drift !== 0 || kart.spinning;
      const dust = (surface && DUST_COLOURS[surface]) ?? (sliding ? "#e4e6ea" : undefined);
      if (dust)
        this.#repeat(24, () => {
          particles.emit(SMOKE, dust, tyre(), carried(0.75, 1.5));
        });
      if (kart.drift === 0) continue;
      const colour = CHARGE_COLOURS[kart.driftCharge] ?? "white";
      if (kart.driftCharge > 0)
        particles.emit({ ...LIGHT, size: [0.24, 0.24] }, colour, tyre(), new Vector3());
      this.#repeat(25 + 35 * kart.driftCharge, () => {
        particles.emit(SPARK, colour, tyre(), carried(0.88, 3).add({ x: 0, y: 2, z: 0 }));
      });
    }
    if (kart.boosting) {
      this.#repeat(50, () => {
        particles.emit(SPARK, "#ffb030", at(0, 0.4, -1.2), carried(0.8, 3));
      });
    }
    if (kart.drafting) {
      this.#repeat(50, () => {
        particles.emit(SPARK, "#dff4ff", at(0, 0.7, 1.5).add(scatter(1.3)), carried(0.6, 0));
      });
    }

    const circle = (count: number, radius: number, height: number, colour: Colour) => {
      for (let index = 0; index < count; index++) {
        const angle = 5 * this.#clock + (2 * Math.PI * index) / count;
        particles.emit(
          LIGHT,
          colour,
          at(radius * Math.sin(angle), height, radius * Math.cos(angle)),
          new Vector3(),
        );
      }
    };
    const aura = this.kinds[kart.aura];
    if (aura) circle(14, 1.2, 0.4, aura.colour);
    if (kart.stunned || kart.spinning) circle(4, 0.42, 1.2, "#ffe040");
    if (kart.slowed) circle(7, 0.9, 0.15, "#7a5cff");
  }

  /** What marks an event of the kart at `pose`. */
  mark(event: RaceEvent, pose: Pose): void {
    const kind = this.kinds[event.objectKind];
    const centre = new Vector3(...pose.position);
    const burst = (style: ParticleStyle, colour: Colour, count: number, speed: number, carry = 0.8) => {
      for (let index = 0; index < count; index++) {
        const velocity = scatter(speed).addScaledVector(new Vector3(...pose.velocity), carry);
        this.particles.emit(style, colour, centre.clone(), velocity);
      }
    };
    switch (event.kind) {
      case "blast": {
        // The event does not say where: at the kart, or else where its shot or trap was last seen.
        const source = [...this.#gone.map(({ object }) => object), ...this.#objects].find(
          (object) => object.owner === event.kart && object.kind === event.objectKind,
        );
        if (source) centre.set(...source.position);
        const speed = kind?.use === "burst" ? 2 * kind.range : 10;
        burst({ ...SMOKE, life: 1.1, size: [0.8, 2.4] }, "#3c3c42", 14, 0.4 * speed, 0);
        burst(FIRE, "#ff5a14", 20, speed, 0);
        burst(FIRE, "#ffd040", 12, 0.6 * speed, 0);
        burst(CONFETTI, kind?.colour ?? "#ffd040", 30, 1.5 * speed, 0);
        break;
      }
      case "hit":
      case "eliminated":
        burst(FLASH, "#ffe8a0", 1, 0);
        burst(SPARK, "#ff9020", 40, 12);
        for (let step = 0; kind?.look === "bolt" && step < 30; step++) {
          centre.add(scatter(0.5)).y += 0.35;
          burst(TRAIL, kind.colour, 2, 0);
        }
        break;
      case "blocked":
      case "respawn":
        burst(FLASH, "#8ce6ff", 1, 0);
        burst(SPARK, "#d8faff", 24, 9);
        break;
      case "wallTouch":
      case "kartTouch":
      case "crash":
        burst(SPARK, "#ffd070", event.kind === "crash" ? 36 : 12, 8);
        break;
      case "pickup":
      case "collected":
        burst(SPARK, "#fff2a8", 20, 7, 1);
        break;
      case "finish":
        centre.y += 1.5;
        for (const colour of ["#ff4a4a", "#ffd23c", "#3cc8ff", "#5ce06a"])
          burst(CONFETTI, colour, 20, 7, 0.9);
        break;
    }
  }

  /** Calls `emit` about `rate` times a second. */
  #repeat(rate: number, emit: () => void): void {
    for (let left = rate * this.#seconds - Math.random(); left > 0; left--) emit();
  }
}
