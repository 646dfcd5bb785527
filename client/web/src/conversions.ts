import { KartstepError } from "./error.js";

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

/** The items of a list that the C API gives one index at a time. */
export function listOf<Item>(itemAt: (index: number) => Item | undefined): Item[] {
  const items: Item[] = [];
  for (let item = itemAt(0); item !== undefined; item = itemAt(items.length)) items.push(item);
  return items;
}

/** The bits whose names are true among the options. */
export function bitsOf<Name extends string>(
  bits: Record<Name, number>,
  options: { [Key in NoInfer<Name>]?: boolean | undefined },
): number {
  let flags = 0;
  for (const name in bits) if (options[name]) flags |= bits[name];
  return flags;
}

/** Race or room options by their keys in the manual, such as `{ game: "party", cup: ["meadow", "dunes"] }`. */
export type KeyedOptions = Readonly<Record<string, string | number | boolean | readonly string[]>>;

export function assignmentsOf(options: KeyedOptions = {}): string[] {
  return Object.entries(options).flatMap(([key, value]) =>
    [value].flat().map((one) => `${key}=${String(one)}`),
  );
}
