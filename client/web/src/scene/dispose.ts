import { InstancedMesh, type Material, Mesh, type Object3D, Sprite, Texture } from "three";

/** Takes an object out of the scene, and frees all that it and its children hold on the GPU. */
export function discard(root: Object3D): void {
  root.removeFromParent();
  root.traverse((object) => {
    if (!(object instanceof Mesh || object instanceof Sprite)) return;
    const { geometry, material } = object as Mesh<Mesh["geometry"], Material>;
    if (object instanceof InstancedMesh) object.dispose();
    geometry.dispose();
    material.dispose();
    for (const value of Object.values(material)) if (value instanceof Texture) value.dispose();
  });
}
