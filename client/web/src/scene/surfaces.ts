import { Color, DoubleSide, MeshLambertMaterial, MeshPhongMaterial } from "three";

import type { Material } from "../generated/types.js";
import { hash } from "./noise.js";
import { chevrons, grain } from "./textures.js";

export type Pattern = "rough" | "turf" | "soft" | "glossy" | "hazard" | "zipper";

export interface Finish {
  pattern: Pattern;
  colour: Color;
}

/** The side of a ground texture, in metres. */
export const TILE = 8;

const finish = (pattern: Pattern, colour: string): Finish => ({ pattern, colour: new Color(colour) });

const ASPHALT = finish("rough", "#666a74");
const SLOW_GROUND = {
  grass: finish("turf", "#68b23e"),
  sand: finish("soft", "#ebc885"),
  ice: finish("glossy", "#a6dcf5"),
};

/** An imported mesh has no textures here, so its materials' names are all that there is to go by. */
const BY_NAME: [RegExp, Finish][] = [
  [/lava|magma/, finish("glossy", "#ff5a14")],
  [/water|ocean|river|lake|pond|\bsea(bed)?\b/, finish("glossy", "#2a86c0")],
  [/grass|moss|lawn|turf/, SLOW_GROUND.grass],
  [/\bic[ey]\b|frozen/, SLOW_GROUND.ice],
  [/snow/, finish("soft", "#f2f7fc")],
  [/sand|beach|dune|desert/, SLOW_GROUND.sand],
  [/cobble|pav(ing|ement)/, finish("rough", "#948d85")],
  [/road|asphalt|tarmac|street|\btrack\b/, ASPHALT],
  [/roof|brick/, finish("rough", "#b8604a")],
  [/glass|window/, finish("glossy", "#88bcd6")],
  [/metal|steel|iron|pipe|rail(ing)?\b/, finish("soft", "#939dab")],
  [/wood|plank|bark|trunk|crate|barrel|fence|\blogs?\b/, finish("rough", "#9c6e42")],
  [/tree|lea(f|ves)|plant|bush|hedge|palm|pine/, finish("turf", "#438a40")],
  [/dirt|earth|mud|soil|gravel|ground/, finish("rough", "#b08c5e")],
  [/rock|stone|cliff|mountain|cave/, finish("rough", "#9c978f")],
  [/wall|concrete|plaster|house/, finish("soft", "#dad5c9")],
];

/** How a material's floors and walls look. One that stands for the sky is not drawn. */
export function finishesOf(material: Material): { floor: Finish; wall: Finish } | undefined {
  const name = material.name.toLowerCase().replace(/[^a-z]/g, " ");
  const named = BY_NAME.find(([words]) => words.test(name))?.[1];
  if (!named && !material.zipper && /\b(clouds?|sky(box|dome)?)\b/.test(name)) return undefined;

  const seed = new TextEncoder().encode(material.name).reduce((sum, byte) => (sum * 31 + byte) | 0, 0);
  const wall = named ?? {
    pattern: "rough",
    colour: new Color().setHSL(hash(seed, 0), 0.16, 0.25 + 0.2 * hash(seed, 1)),
  };
  if (material.zipper) return { floor: finish("zipper", "white"), wall };
  if (material.rescue) return { floor: wall.pattern === "glossy" ? wall : finish("hazard", "white"), wall };
  if (material.surface === "road") return { floor: wall, wall };
  // Snow or mud may drive like grass, but nothing slow may look like road.
  const keepsColour = material.surface === "grass" && named && named !== ASPHALT;
  return { floor: keepsColour ? named : SLOW_GROUND[material.surface], wall };
}

export function patternMaterial(pattern: Pattern): MeshLambertMaterial | MeshPhongMaterial {
  const common = { vertexColors: true, side: DoubleSide };
  const matt = (strengths: number[], patchiness: number) => {
    const map = grain(strengths);
    // The same grain, far larger, hides the repeats.
    const aoMap = map.clone();
    aoMap.repeat.setScalar(0.043);
    // The grain only darkens, which this makes up for.
    const color = new Color().setScalar(1 + strengths.reduce((sum, strength) => sum + strength) / 2);
    return new MeshLambertMaterial({ ...common, color, map, aoMap, aoMapIntensity: patchiness });
  };
  switch (pattern) {
    case "rough":
      return matt([0.07, 0.05, 0.04, 0.05, 0.07, 0.11, 0.16], 1);
    case "turf":
      return matt([0.12, 0.09, 0.08, 0.09, 0.11, 0.14, 0.14], 1.2);
    case "soft":
      return matt([0.07, 0.05, 0.04, 0.03, 0.03, 0.04, 0.06], 1);
    case "glossy":
      return new MeshPhongMaterial({ ...common, map: grain([0.25, 0.15, 0.08, 0.04]), specular: "#777" });
    case "hazard":
      return new MeshLambertMaterial({ ...common, map: chevrons("#26262b", "#f2b81c") });
    case "zipper": {
      const emissiveMap = chevrons("#e8480c", "#ffe94a");
      return new MeshLambertMaterial({ ...common, color: "#210", emissive: "white", emissiveMap });
    }
  }
}
