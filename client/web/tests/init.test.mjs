import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { init, version } from "kartstep";

const packaged = (name) => readFileSync(new URL(`../${name}`, import.meta.url));

test("nothing works before init, which may be tried again", async () => {
  assert.throws(version, { status: "errorState", message: /await init\(\)/ });
  await assert.rejects(init(new Uint8Array(8)), /kartstep\.wasm could not be loaded/);
  await assert.rejects(init(new URL("missing.wasm", import.meta.url)), /ENOENT.*missing\.wasm/);
  await init(packaged("dist/wasm/kartstep.wasm"));
  assert.equal(version(), JSON.parse(packaged("package.json")).version);
});
