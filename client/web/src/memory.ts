import { nameOf } from "./conversions.js";
import { KartstepError } from "./error.js";
import { statusCodes } from "./generated/types.js";
import type { Module } from "./wasm/kartstep.mjs";
import { loadModule } from "./wasm/load.js";

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** The WebAssembly's memory, as the generated calls use it. What is put there lasts for one call. */
export class Memory {
  #view: DataView;
  #heap: Uint8Array;
  readonly #reserved: number[] = [];

  constructor(readonly module: Module) {
    this.#heap = module.HEAPU8;
    this.#view = new DataView(this.#heap.buffer);
  }

  get #data(): DataView {
    if (this.#heap !== this.module.HEAPU8) {
      this.#heap = this.module.HEAPU8;
      this.#view = new DataView(this.#heap.buffer);
    }
    return this.#view;
  }

  u32 = (at: number): number => this.#data.getUint32(at, true);
  i32 = (at: number): number => this.#data.getInt32(at, true);
  u64 = (at: number): bigint => this.#data.getBigUint64(at, true);
  i64 = (at: number): bigint => this.#data.getBigInt64(at, true);
  f32 = (at: number): number => this.#data.getFloat32(at, true);
  f64 = (at: number): number => this.#data.getFloat64(at, true);

  setU32(at: number, value: number): void {
    this.#data.setUint32(at, value, true);
  }

  setU64(at: number, value: bigint): void {
    if (typeof value !== "bigint" || value !== BigInt.asUintN(64, value)) {
      throw new KartstepError("errorArgument", `${String(value)} is not a bigint from 0n to 2n ** 64n - 1n`);
    }
    this.#data.setBigUint64(at, value, true);
  }

  text(at: number, size = this.module.HEAPU8.indexOf(0, at) - at): string {
    return at === 0 ? "" : decoder.decode(this.module.HEAPU8.subarray(at, at + size));
  }

  /** A null pointer has no items, whatever its count. */
  copy(at: number, count: number, itemSize: number): ArrayBuffer {
    return this.module.HEAPU8.buffer.slice(at, at === 0 ? 0 : at + count * itemSize);
  }

  list<Item>(at: number, count: number, itemSize: number, read: (at: number) => Item): Item[] {
    return Array.from({ length: count }, (_, index) => read(at + index * itemSize));
  }

  /** Zeroed bytes. */
  reserve(size: number): number {
    const at = this.module._malloc(Math.max(size, 1));
    if (at === 0) throw new KartstepError("errorMemory", `there is no room for ${size} bytes`);
    this.#reserved.push(at);
    this.module.HEAPU8.fill(0, at, at + size);
    return at;
  }

  putStruct(size: number): number {
    const at = this.reserve(size);
    this.setU32(at, size);
    return at;
  }

  /** Followed by a zero. */
  putBytes(bytes: Uint8Array): number {
    if (!(bytes instanceof Uint8Array))
      throw new KartstepError("errorArgument", "bytes must be a Uint8Array");
    const at = this.reserve(bytes.length + 1);
    this.module.HEAPU8.set(bytes, at);
    return at;
  }

  putText(text: string): number {
    if (typeof text !== "string") throw new KartstepError("errorArgument", `${String(text)} is not a string`);
    if (text.includes("\0")) throw new KartstepError("errorArgument", "text may not hold a zero character");
    return this.putBytes(encoder.encode(text));
  }

  putWords(words: readonly number[]): number {
    return this.putBytes(new Uint8Array(Uint32Array.from(words).buffer));
  }

  /** Throws for an error, and is false for KARTSTEP_NONE. */
  check(status: number): boolean {
    if (status >= 0) return status === statusCodes.ok;
    throw new KartstepError(nameOf(statusCodes, status), this.text(this.module._kartstep_last_error()));
  }

  release(): void {
    for (const at of this.#reserved.splice(0)) this.module._free(at);
  }
}

let memory: Memory | undefined;
let loading: Promise<void> | undefined;

/**
 * Loads the WebAssembly, once. Nothing else in the package works before this resolves.
 * @param wasm The address or the bytes of `kartstep.wasm`, if it is not beside the script.
 */
export function init(wasm?: string | URL | Uint8Array): Promise<void> {
  loading ??= loadModule(wasm).then(
    (module) => {
      memory = new Memory(module);
    },
    (cause: unknown) => {
      loading = undefined;
      throw new Error(
        `kartstep.wasm could not be loaded: ${cause instanceof Error ? cause.message : String(cause)}`,
        { cause },
      );
    },
  );
  return loading;
}

export function withMemory<Result>(call: (memory: Memory) => Result): Result {
  if (!memory) throw new KartstepError("errorState", "call `await init()` first");
  try {
    return call(memory);
  } finally {
    memory.release();
  }
}
