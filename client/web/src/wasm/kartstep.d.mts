// What Emscripten makes of client/c. The build puts it beside the compiled package.

export interface Module {
  /** Replaced whenever the memory grows. */
  readonly HEAPU8: Uint8Array<ArrayBuffer>;
  _malloc(size: number): number;
  _free(pointer: number): void;
  _kartstep_last_error(): number;
}

export default function createModule(options: {
  instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
}): Promise<Module>;
