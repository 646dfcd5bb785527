import type { Skill } from "kartstep";
import { type Catalog, cupName } from "./catalog.js";
import { recall, remember } from "./storage.js";

export const lapCounts = [1, 2, 3, 4, 5];
export const teamCounts = [0, 2, 4];
export const skills: Skill[] = ["novice", "skilled", "expert", "master"];
export const qualities = ["high", "low"] as const;

/** What the player has picked. The browser keeps it for the next visit. */
export type Choices = ReturnType<typeof loadChoices>;

export function loadChoices(catalog: Catalog) {
  const saved = recall("localStorage", "choices");
  const among = <Value>(key: string, values: readonly Value[], usual: Value) =>
    values.find((value) => value === saved[key]) ?? usual;
  const names = (list: { name: string }[]) => list.map(({ name }) => name);
  return {
    name: typeof saved.name === "string" ? fitName(saved.name) : "",
    vehicle: among("vehicle", names(catalog.vehicles), "kart/medium"),
    track: among("track", [...names(catalog.tracks), cupName], "meadow"),
    game: among("game", catalog.games, "party"),
    laps: among("laps", lapCounts, 3),
    teams: among("teams", teamCounts, 0),
    bots: among("bots", skills, "skilled"),
    quality: among(
      "quality",
      qualities,
      matchMedia("(pointer: fine)").matches && hasGraphicsCard() ? "high" : "low",
    ),
    isMuted: saved.isMuted === true,
  };
}

export function saveChoices(choices: Choices): void {
  remember("localStorage", "choices", choices);
}

/** Cut to the library's 32 bytes, between characters. */
export function fitName(text: string): string {
  const clean = text.replace(/\p{Cc}/gu, "");
  return clean.slice(0, new TextEncoder().encodeInto(clean, new Uint8Array(32)).read);
}

export const playerName = (choices: Choices) => choices.name.trim() || "Guest";

function hasGraphicsCard(): boolean {
  const gl = document.createElement("canvas").getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return gl !== null;
}
