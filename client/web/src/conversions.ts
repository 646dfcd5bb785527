import { KartstepError } from "./error.js";
import type { Handle } from "./generated/types.js";

export function nameOf<Name extends string>(codes: Record<Name, number>, code: number): Name {
  for (const name in codes) if (codes[name] === code) return name;
  throw new KartstepError(
    "errorInternal",
    `kartstep.wasm is not this package's: it gave the constant ${code}`,
  );
}

export function codeOf<Name extends string>(codes: Record<Name, number>, name: Name): number {
  if (Object.hasOwn(codes, name)) return codes[name];
  throw new KartstepError("errorArgument", `'${name}' is not one of ${Object.keys(codes).join(", ")}`);
}

/** WebAssembly would wrap or truncate any other number without a word. */
export function unsigned(value: number): number {
  if (value === value >>> 0) return value;
  throw new KartstepError("errorArgument", `${value} is not a whole number from 0 to 4294967295`);
}

/** The library would take anything else for no handle, or read it as the wrong type. */
export function pointerOf(handle: Handle<string>, type: string): number {
  if (handle.handleType === type) return handle.pointer;
  throw new KartstepError("errorArgument", `${JSON.stringify(handle)} is not a ${type}`);
}

/** A misspelt setting must not pass for a default. */
export function refuseOtherKeys(settings: object, keys: readonly string[]): void {
  const other = Object.keys(settings).find((key) => !keys.includes(key));
  if (other !== undefined) throw new KartstepError("errorArgument", `there is no setting '${other}'`);
}

/** The items of a list that the C API gives one index at a time. */
export function listOf<Item>(itemAt: (index: number) => Item | undefined): Item[] {
  const items: Item[] = [];
  for (let item = itemAt(0); item !== undefined; item = itemAt(items.length)) items.push(item);
  return items;
}

/** The settings, with those that are named in `bits` gathered into `flags`. */
export function withFlags<Settings extends object, Name extends string>(
  settings: Settings,
  bits: Record<Name, number>,
): Omit<Settings, Name> & { flags: number } {
  const others: [string, unknown][] = [];
  let flags = 0;
  for (const [key, value] of Object.entries(settings)) {
    if (!Object.hasOwn(bits, key)) others.push([key, value]);
    else if (value) flags |= bits[key as Name];
  }
  return { ...(Object.fromEntries(others) as Omit<Settings, Name>), flags };
}

/** Race or room options by their keys in the manual, such as `{ game: "party", cup: ["meadow", "dunes"] }`. */
export type KeyedOptions = Readonly<Record<string, string | number | boolean | readonly string[]>>;

export function assignmentsOf(options: KeyedOptions = {}): string[] {
  return Object.entries(options).flatMap(([key, value]) =>
    [value].flat().map((one) => `${key}=${String(one)}`),
  );
}
