import createModule, { type Module } from "./kartstep.mjs";

/** Emscripten's own loading will not do: when it fails it also rejects a promise that nobody holds. */
export async function loadModule(
  wasm: string | URL | Uint8Array = new URL("./kartstep.wasm", import.meta.url),
): Promise<Module> {
  const compiled = await WebAssembly.compile(
    wasm instanceof Uint8Array ? wasm.slice() : await download(wasm),
  );
  return new Promise((resolve, reject) => {
    createModule({
      instantiateWasm: (imports, done) => void WebAssembly.instantiate(compiled, imports).then(done, reject),
    }).then(resolve, reject);
  });
}

async function download(url: string | URL): Promise<BufferSource> {
  // For Node. The package's "browser" field keeps the import out of a page.
  if (String(url).startsWith("file:")) return (await import("fs")).promises.readFile(new URL(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  return response.arrayBuffer();
}
