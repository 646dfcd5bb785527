import { listOf } from "./conversions.js";
import * as c from "./generated/calls.js";
import type { Vehicle } from "./generated/types.js";

/** In alphabetical order. */
export const builtinVehicles = (): Vehicle[] => listOf(c.builtinVehicle);
/** The circuits, shortest first, and then the others. */
export const builtinTracks = (): string[] => listOf(c.builtinTrack);
/** "classic" first. */
export const builtinGames = (): string[] => listOf(c.builtinGame);
