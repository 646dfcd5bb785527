import { MathUtils, PerspectiveCamera, Quaternion, Vector3 } from "three";

import type { Kart, Pose } from "../generated/types.js";
import type { Course } from "./course.js";
import { UP } from "./shape.js";

export type CameraMode = "chase" | "orbit";

/** Metres kept between the camera and a wall. */
const WALL_CLEARANCE = 0.5;
/** Degrees, from top to bottom. A tall screen gets more, to show enough from side to side. */
const FIELD_OF_VIEW = 55;
const ORBIT_SPEED = 0.25;

/** From -pi to pi. */
const wrapped = (angle: number) => MathUtils.euclideanModulo(angle + Math.PI, 2 * Math.PI) - Math.PI;

/** Between where a kart points and where it goes, so that a drift shows its flank. */
function chaseYaw(kart: Kart, { heading, velocity: [x, , z] }: Pose): number {
  const slip = wrapped(Math.atan2(x, z) - heading);
  if (kart.model === "dkrPlane") return heading;
  return heading + 0.5 * slip * Math.max(Math.cos(slip), 0) * MathUtils.smoothstep(Math.hypot(x, z), 2, 10);
}

/** The rise for each metre ahead: of the ground, or of a plane's climb. */
function chaseSlope(kart: Kart, pose: Pose, yaw: number): number {
  const rotation = new Quaternion(...pose.rotation);
  if (kart.model === "dkrPlane") return 0.5 * new Vector3(0, 0, 1).applyQuaternion(rotation).y;
  const up = UP.clone().applyQuaternion(rotation);
  return -(kart.material < 0 ? 0.3 : 0.85) * (up.x * Math.sin(yaw) + up.z * Math.cos(yaw));
}

export class FollowCamera extends PerspectiveCamera {
  #subject = "";
  #yaw = 0;
  #slope = 0;
  #height = 0;
  #rush = 0;
  /** The share of its distance that walls leave it. */
  #reach = 1;
  #shake = 0;

  constructor() {
    super(FIELD_OF_VIEW, 1, 0.3, 3000);
  }

  /** `strength` is from 0 to 1. */
  shake(strength: number): void {
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches)
      this.#shake = Math.max(this.#shake, strength);
  }

  follow(kart: Kart, pose: Pose, mode: CameraMode, course: Course, seconds: number): void {
    const subject = `${kart.index} ${pose.cuts} ${mode}`;
    const cut = subject !== this.#subject;
    this.#subject = subject;
    const ease = (from: number, to: number, rate: number) =>
      cut ? to : MathUtils.damp(from, to, rate, seconds);
    const centre = new Vector3(...pose.position);
    const chasing = mode === "chase";

    if (chasing) this.#yaw = ease(this.#yaw, this.#yaw + wrapped(chaseYaw(kart, pose) - this.#yaw), 8);
    else this.#yaw = cut ? pose.heading + 2.5 : this.#yaw + ORBIT_SPEED * seconds;
    this.#slope = ease(this.#slope, chasing ? chaseSlope(kart, pose, this.#yaw) : 0, 4);
    this.#height = MathUtils.clamp(ease(this.#height, centre.y, 14), centre.y - 0.5, centre.y + 0.7);
    const rush = 7 * MathUtils.smoothstep(Math.abs(kart.speed), 10, 70) + (kart.boosting ? 7 : 0);
    this.#rush = ease(this.#rush, chasing ? rush : 0, 4);
    this.#shake = ease(this.#shake, 0, 6);

    const ahead = new Vector3(Math.sin(this.#yaw), this.#slope, Math.cos(this.#yaw));
    const anchor = centre.clone().setY(this.#height);
    const wanted = anchor.clone().addScaledVector(ahead, kart.model === "dkrPlane" ? -5.4 : -4.5);
    wanted.y += chasing ? 1.35 : 0.9;
    // A blocked camera slides in at once, toward a point over the driver, and comes back slowly.
    const perch = centre.clone().addScaledVector(UP, 1.2);
    perch.lerpVectors(centre, perch.clone(), this.#clearShare(course, centre, perch));
    const clear = this.#clearShare(course, perch, wanted);
    this.#reach = Math.min(clear, ease(this.#reach, clear, 3));
    this.position.lerpVectors(perch, wanted, this.#reach);
    this.lookAt(anchor.addScaledVector(ahead, chasing ? 5 : 0.3));
    if (seconds > 0) this.position.addScaledVector(new Vector3().randomDirection(), 0.14 * this.#shake);

    this.fov = FIELD_OF_VIEW + this.#rush + 26 * (1 - MathUtils.smoothstep(this.aspect, 0.4, 1.3));
    this.updateProjectionMatrix();
    this.updateMatrixWorld();
  }

  #clearShare(course: Course, from: Vector3, to: Vector3): number {
    const span = to.clone().sub(from);
    const length = span.length();
    const hit = course.cast(from, span.setLength(length + WALL_CLEARANCE).add(from));
    return hit ? MathUtils.clamp((hit.distance - WALL_CLEARANCE) / length, 0, 1) : 1;
  }
}
