import { Group, InstancedMesh, MeshPhongMaterial, Object3D, Vector3 } from "three";

import type { GameObject, Kind } from "../generated/types.js";
import type { Course } from "./course.js";
import { discard } from "./dispose.js";
import { OBJECT_MODELS, puddle } from "./object-models.js";
import { Shape, UP } from "./shape.js";

/** Metres from the camera beyond which an object is not drawn. */
const DRAW_DISTANCE = 260;

export const isPickup = (kind: Kind): boolean => kind.role === "itemBox" || kind.role === "collectible";
const isPuddle = (kind: Kind) => kind.look === "slick" && !isPickup(kind);

function meshOf(kind: Kind, capacity: number): InstancedMesh {
  const shape = new Shape();
  (isPuddle(kind) ? puddle : OBJECT_MODELS[kind.look])(shape, kind.colour);
  const material = new MeshPhongMaterial({
    vertexColors: true,
    specular: "#555",
    shininess: 50,
    emissive: kind.colour,
    emissiveIntensity: isPickup(kind) ? 0.25 : 0.05,
    ...(kind.look === "bubble" && { transparent: true, opacity: 0.55 }),
  });
  const mesh = new InstancedMesh(shape.build(), material, capacity);
  mesh.castShadow = !isPuddle(kind);
  mesh.frustumCulled = false;
  return mesh;
}

/** The boxes, shots, traps and props, in one draw call for each kind. */
export class Objects extends Group {
  readonly #meshes = new Map<Kind, InstancedMesh>();

  constructor(
    readonly course: Course,
    readonly kinds: readonly Kind[],
  ) {
    super();
  }

  update(objects: readonly GameObject[], eye: Vector3, clock: number): void {
    const near = objects.filter(({ position }) => eye.distanceTo(new Vector3(...position)) < DRAW_DISTANCE);
    for (const [index, kind] of this.kinds.entries()) {
      const own = near.filter((object) => object.kind === index);
      let mesh = this.#meshes.get(kind);
      if (own.length > (mesh?.instanceMatrix.count ?? 0)) {
        if (mesh) discard(mesh);
        mesh = meshOf(kind, Math.max(32, 2 * own.length));
        this.#meshes.set(kind, mesh);
        this.add(mesh);
      }
      if (!mesh) continue;
      for (const [slot, object] of own.entries()) mesh.setMatrixAt(slot, this.#place(object, kind, clock));
      mesh.count = own.length;
      mesh.instanceMatrix.needsUpdate = true;
    }
  }

  readonly #placer = new Object3D();

  #place(object: GameObject, kind: Kind, clock: number) {
    const placer = this.#placer;
    const position = placer.position.set(...object.position);
    const velocity = new Vector3(...object.velocity);
    placer.scale.setScalar(kind.radius);
    placer.rotation.set(0, object.heading, 0);
    if (isPickup(kind)) {
      const phase = 2.2 * clock + object.id;
      position.y += 0.25 + 0.1 * Math.sin(1.5 * phase);
      placer.rotation.set(0, phase, 0.25);
    } else if (kind.role === "danger" || kind.look === "ball") {
      const ground = this.course.ground(position, 0.5, kind.radius + 0.5);
      if (ground && isPuddle(kind)) {
        position.copy(ground.point).addScaledVector(ground.normal, 0.03);
        placer.quaternion.setFromUnitVectors(UP, ground.normal);
      } else if (ground) {
        const underside = ["disc", "mine", "missile", "banana"].includes(kind.look) ? 0.55 : 0.9;
        position.y = Math.max(position.y, ground.point.y + underside * kind.radius);
      }
      const moving = velocity.lengthSq() > 0.25;
      if (kind.look === "missile" && moving) placer.lookAt(velocity.add(position));
      if (kind.look === "disc") placer.rotateY(12 * clock);
      if (kind.look === "ball" && moving) placer.rotateX(6 * clock);
    }
    placer.updateMatrix();
    return placer.matrix;
  }
}
