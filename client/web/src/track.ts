import { builtinTracks } from "./builtin.js";
import { listOf } from "./conversions.js";
import { KartstepError } from "./error.js";
import * as c from "./generated/calls.js";
import type * as t from "./generated/types.js";
import { Owned } from "./owned.js";

/** Each method copies what it gives, so keep the result. */
export class Track extends Owned<"Track"> {
  /** @internal */
  constructor(pointer: number) {
    super("Track", pointer, c.trackFree);
  }

  static builtin(name: string): Track {
    // The library would take any other name for a file's.
    const names = builtinTracks();
    if (!names.includes(name)) {
      throw new KartstepError(
        "errorInput",
        `there is no track '${name}'; the built-in ones are ${names.join(", ")}`,
      );
    }
    return new Track(c.trackOpen(name));
  }

  /** From the bytes of a .kstrack file. */
  static load(bytes: Uint8Array): Track {
    return new Track(c.trackLoad(bytes));
  }

  info(): t.TrackInfo {
    return c.trackGetInfo(this);
  }

  mesh(): t.Mesh {
    return c.trackGetMesh(this);
  }

  materials(): t.Material[] {
    return listOf((index) => c.trackGetMaterial(this, index));
  }

  /** The lap, and then its branches. An arena has none. */
  paths(): t.Path[] {
    return listOf((index) => c.trackGetPath(this, index));
  }

  checkpoints(): t.Checkpoint[] {
    return listOf((index) => c.trackGetCheckpoint(this, index));
  }

  markers(): t.Marker[] {
    return listOf((index) => c.trackGetMarker(this, index));
  }

  /** From pole position. */
  gridSlots(): t.Pose[] {
    return listOf((index) => c.trackGetGridSlot(this, index));
  }

  pickups(): t.Pickup[] {
    return listOf((index) => c.trackGetPickup(this, index));
  }

  /** The first floor or wall on the straight way between two points. */
  castRay(from: t.Vector3, to: t.Vector3): t.Hit | undefined {
    return c.trackCastRay(this, from, to);
  }
}
