// After tsc: adds the WebAssembly and the one-file replay element to dist/, and builds the web game in site/.
import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";

const wasmFolder = resolve(process.env.KARTSTEP_WASM ?? join(import.meta.dirname, "../../build-web/bin"));
process.chdir(import.meta.dirname);

const notices = `${readFileSync(join(wasmFolder, "NOTICES.txt"))}==== three.js ====\n\n${readFileSync("node_modules/three/LICENSE")}`;

/** One ES module, which looks for kartstep.wasm beside itself. */
async function bundle(entry, folder, name) {
  await build({
    absWorkingDir: import.meta.dirname,
    entryPoints: [entry],
    outfile: join(folder, name),
    bundle: true,
    format: "esm",
    target: "es2022",
    minify: true,
    legalComments: "none",
    banner: { js: "/*! The licences of what this file and kartstep.wasm hold are in NOTICES.txt. */" },
  });
  copyFileSync("dist/wasm/kartstep.wasm", join(folder, "kartstep.wasm"));
  writeFileSync(join(folder, "NOTICES.txt"), notices);
}

mkdirSync("dist/wasm", { recursive: true });
for (const name of ["kartstep.mjs", "kartstep.wasm"])
  copyFileSync(join(wasmFolder, name), join("dist/wasm", name));
copyFileSync("src/wasm/kartstep.d.mts", "dist/wasm/kartstep.d.mts");
chmodSync("dist/gateway/main.js", 0o755);
await bundle("dist/viewer/element.js", "dist", "kartstep-replay.js");
await bundle("dist/viewer/kartstep-replay-worker.js", "dist", "kartstep-replay-worker.js");

rmSync("site", { recursive: true, force: true });
await bundle("game/main.ts", "site", "main.js");
copyFileSync("dist/kartstep-replay-worker.js", "site/kartstep-replay-worker.js");
for (const name of readdirSync("game")) {
  if (/\.(html|css|svg|webmanifest)$/.test(name)) copyFileSync(join("game", name), join("site", name));
}
// The gateway that serves the site. Whoever hosts the site elsewhere names theirs here.
writeFileSync("site/config.json", JSON.stringify({ gateway: "./" }) + "\n");
