const teamNames = ["Red", "Blue", "Yellow", "Green", "Purple", "Orange", "Cyan", "Pink"];

export const teamName = (team: number) => teamNames[team - 1] ?? "Any";

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** "pod/mars-guo" is "Pod mars guo". */
export const titleOf = (name: string) => capitalised(name.replace(/[-_/]/g, " ")).replace(/^Dkr\b/, "DKR");

/** For up to 20. */
export const ordinalSuffix = (place: number) => ["st", "nd", "rd"][place - 1] ?? "th";

export const ordinal = (place: number) => `${place}${ordinalSuffix(place)}`;

/** As 1:02.345. */
export function clock(seconds: number, decimals = 3): string {
  const scale = 10 ** decimals;
  const rounded = Math.round(Math.max(seconds, 0) * scale) / scale;
  return `${Math.floor(rounded / 60)}:${(100 + (rounded % 60)).toFixed(decimals).slice(1)}`;
}

/** Drivers who share a name, as bots do, get their kart's number. */
export function driverName(name: string, kart: number, all: readonly { name: string }[]): string {
  const isUnique = all.filter((other) => other.name === name).length === 1;
  return name && isUnique ? name : `${name || "kart"} ${kart}`;
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
