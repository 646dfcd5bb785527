import {
  AdditiveBlending,
  Group,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  MeshPhongMaterial,
  PlaneGeometry,
  ShaderMaterial,
  SphereGeometry,
  Vector3,
} from "three";

import { type Kart, type Pose, RIDE_HEIGHT } from "../generated/types.js";
import { kartColour } from "./colours.js";
import type { Course } from "./course.js";
import { NameTag } from "./name-tag.js";
import { ORIGIN, Shape, UP } from "./shape.js";
import { softSpot } from "./textures.js";
import { type Limb, VEHICLE_MODELS } from "./vehicle-models.js";

const GHOST_PAINT = "#bfe9ff";

function flameMesh(): Mesh {
  const shape = new Shape().rod("#ff5a10", ORIGIN, [0, 0, -1], 0.15, 0).ball("#ff5a10", ORIGIN, 0.15);
  shape.rod("#ffe9a0", ORIGIN, [0, 0, -0.6], 0.09, 0);
  const glow = { vertexColors: true, transparent: true, blending: AdditiveBlending, depthWrite: false };
  const mesh = new Mesh(shape.build(), new MeshBasicMaterial(glow));
  mesh.renderOrder = 2;
  return mesh;
}

/** A bubble that is brightest at its rim. */
function shieldMesh(): Mesh {
  const material = new ShaderMaterial({
    transparent: true,
    depthWrite: false,
    vertexShader: `
      varying float rim;
      void main() {
        vec4 seen = modelViewMatrix * vec4(position, 1.0);
        rim = 1.0 - abs(dot(normalize(normalMatrix * normal), normalize(seen.xyz)));
        gl_Position = projectionMatrix * seen;
      }`,
    fragmentShader: `
      varying float rim;
      void main() { gl_FragColor = vec4(0.4 + 0.4 * rim, 0.9, 1.0, 0.1 + 0.85 * rim * rim); }`,
  });
  const mesh = new Mesh(new SphereGeometry(1.15, 28, 18).translate(0, 0.45, 0), material);
  mesh.renderOrder = 2;
  return mesh;
}

/** One kart as it is drawn, with its shadow and its name. */
export class KartFigure extends Group {
  /** On the ground under the kart, and turned as it is. */
  readonly chassis = new Group();
  readonly tag: NameTag;
  readonly #appearance: string;
  readonly #material = new MeshPhongMaterial({ vertexColors: true, transparent: true, specular: "#444" });
  readonly #body: Mesh;
  readonly #lean: number;
  readonly #limbs: (Limb & { mesh: Mesh })[];
  readonly #flames: Mesh[];
  readonly #shield = shieldMesh();
  readonly #shadow = new Mesh(
    new PlaneGeometry(1.9, 2.5).rotateX(-Math.PI / 2),
    new MeshBasicMaterial({ map: softSpot(), transparent: true, depthWrite: false }),
  );
  #steering = 0;
  #travelled = 0;

  constructor(
    kart: Kart,
    readonly isGhost: boolean,
  ) {
    super();
    this.#appearance = KartFigure.#appearanceOf(kart);
    const paint = isGhost ? GHOST_PAINT : kartColour(kart.index, kart.team);
    const model = VEHICLE_MODELS[kart.model](paint, kart.vehicle);
    this.#lean = model.lean;
    this.#body = new Mesh(model.body.build(), this.#material);
    this.#limbs = model.limbs.map((limb) => ({
      ...limb,
      mesh: new Mesh(limb.shape.build(), this.#material),
    }));
    for (const { mesh, at, motion } of this.#limbs) {
      mesh.position.set(...at);
      mesh.rotation.order = "YXZ";
      // Wheels stay on the road while the body leans.
      (motion === "steers" || motion === "rolls" ? this.chassis : this.#body).add(mesh);
    }
    this.#flames = model.exhausts.map((at) => {
      const flame = flameMesh();
      flame.position.set(...at);
      return flame;
    });
    this.#shadow.renderOrder = -0.5;
    this.tag = new NameTag(isGhost ? "ghost" : kart.name || `kart ${kart.index}`, paint);
    this.add(this.chassis.add(this.#body.add(...this.#flames), this.#shield), this.#shadow, this.tag);
  }

  static #appearanceOf({ name, vehicle, model, team }: Kart): string {
    return JSON.stringify([name, vehicle, model, team]);
  }

  /** False once another player has taken the kart over. */
  depicts(kart: Kart): boolean {
    return this.#appearance === KartFigure.#appearanceOf(kart);
  }

  update(kart: Kart, pose: Pose, course: Course, seconds: number, clock: number): void {
    const centre = new Vector3(...pose.position);
    this.chassis.quaternion.set(...pose.rotation).normalize();
    this.chassis.position.set(0, -RIDE_HEIGHT, 0).applyQuaternion(this.chassis.quaternion).add(centre);
    this.chassis.updateMatrixWorld();
    this.tag.position.copy(centre).addScaledVector(UP, 0.55);

    // A still frame has no time to ease in.
    this.#steering = seconds > 0 ? MathUtils.damp(this.#steering, kart.inputX, 14, seconds) : kart.inputX;
    this.#travelled += kart.speed * seconds;
    const pace = MathUtils.smoothstep(Math.abs(kart.speed), 0, 10);
    this.#body.rotation.z = this.#lean * this.#steering * pace;
    for (const { mesh, at, motion } of this.#limbs) {
      if (motion === "whirls") mesh.rotation.z = 33 * clock;
      else if (motion !== "strides") mesh.rotation.x = this.#travelled / at[1];
      // An arm, which is further out, swings against the leg on its side.
      else
        mesh.rotation.x = pace * Math.sin(0.8 * this.#travelled) * Math.sign(at[0] * (Math.abs(at[0]) - 0.2));
      if (motion === "steers") mesh.rotation.y = -0.45 * this.#steering;
    }
    for (const [index, flame] of this.#flames.entries()) {
      flame.visible = kart.boosting && !this.isGhost;
      flame.scale.z = 1 + 0.3 * Math.sin(47 * clock + 2 * index);
    }
    this.#shield.visible = kart.shielded && !this.isGhost;
    this.#placeShadow(centre, pose.heading, course);
  }

  /** Thins a kart that is not quite there, or that would fill the view. */
  fade(kart: Kart, eye: Vector3, followed: boolean): void {
    const away = this.chassis.position.distanceTo(eye);
    const faint = this.isGhost || kart.eliminated || kart.recovering;
    const nearness = followed ? MathUtils.smoothstep(away, 1, 2) : MathUtils.smoothstep(away, 2.8, 4);
    const opacity = (faint ? 0.5 : 1) * nearness;
    this.#material.opacity = opacity;
    const height = this.#shadow.position.distanceTo(this.chassis.position);
    this.#shadow.material.opacity = opacity * (0.5 - 0.25 * MathUtils.smoothstep(height, 0, 1));
    this.chassis.visible = opacity > 0 && away < 350;
    for (const mesh of [this.#body, ...this.#limbs.map((limb) => limb.mesh)]) mesh.castShadow = opacity > 0.6;
  }

  /** Straight below, which shows how high a jump or a plane is. */
  #placeShadow(centre: Vector3, heading: number, course: Course): void {
    const ground = course.ground(centre, 0, 60);
    this.#shadow.visible = ground !== undefined;
    if (!ground) return;
    this.#shadow.position.copy(ground.point).addScaledVector(ground.normal, 0.05);
    this.#shadow.quaternion.setFromUnitVectors(UP, ground.normal);
    this.#shadow.rotateY(heading).scale.setScalar(0.9 + 0.08 * ground.distance);
  }
}
