// The package as a user gets it: `scripts/web test` installs its `npm pack` outside the checkout.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { launchBrowser, openPage, serveFolder } from "./support/browser.mjs";
import { checkout, packageFolder, startProgram, startServer } from "./support/programs.mjs";

const project = process.env.KARTSTEP_INSTALLED;
const installed = { skip: !project && "it needs the package as scripts/web installs it" };
const write = (name, text) => writeFileSync(join(project, name), text);
const run = (...args) => execFileSync(process.execPath, args, { cwd: project, encoding: "utf8" });

// Each kept race, and the verdict and the last hash that the native tests hold it to.
const corpus = join(checkout, "tests/data/corpus");
const nativeResults = {};
for (const version of readdirSync(corpus)) {
  const results = readFileSync(join(corpus, version, "results.txt"), "utf8");
  for (const file of readdirSync(join(corpus, version)).filter((name) => name.endsWith(".ksr"))) {
    const [, hash] = new RegExp(`^${file.slice(0, -4)}:[^]*?^  state (\\w+)`, "m").exec(results);
    nativeResults[`${version}/${file}`] = `reproduced ${hash}`;
  }
}

/** A module whose `results` are as `nativeResults`, given a function `read` from a name to bytes. */
const verifier = `
  const results = {};
  for (const name of ${JSON.stringify(Object.keys(nativeResults))}) {
    const { verdict, finalHash } = verifyReplay(await read(name));
    results[name] = verdict + " " + finalHash.toString(16).padStart(16, "0");
  }`;

test("the WebAssembly is at most 0.8 MB gzipped", (t) => {
  const size = gzipSync(readFileSync(join(packageFolder, "dist/wasm/kartstep.wasm"))).length;
  t.diagnostic(`${size} bytes`);
  assert.ok(size <= 800_000);
});

test("Node verifies both corpora with the native hashes", installed, () => {
  for (const version of ["physics-1", "physics-2"])
    assert.ok(`${version}/meadow-all-finish.ksr` in nativeResults);
  write(
    "verify.js",
    `import { readFileSync } from "node:fs";
    import { init, verifyReplay } from "kartstep";
    await init();
    const read = (name) => readFileSync(process.argv[2] + "/" + name);
    ${verifier}
    console.log(JSON.stringify(results));`,
  );
  assert.deepEqual(JSON.parse(run("verify.js", corpus)), nativeResults);
});

const bundle = (contents) =>
  build({
    stdin: { contents, resolveDir: project },
    absWorkingDir: project,
    outfile: "/page.js",
    write: false,
    bundle: true,
    format: "esm",
    loader: { ".wasm": "file" },
    metafile: true,
    logLevel: "silent",
  });

test("Chromium verifies them too, from a bundle that holds only this package", installed, async (t) => {
  const { outputFiles, metafile, warnings } = await bundle(`
    import { init, verifyReplay } from "kartstep";
    import wasm from "kartstep/kartstep.wasm";
    export const missing = await init("missing.wasm").catch((error) => error.message);
    await init(wasm);
    const read = async (name) => new Uint8Array(await (await fetch(name)).arrayBuffer());
    ${verifier}
    export { results };`);
  assert.deepEqual(warnings, []);
  const strangers = Object.keys(metafile.inputs).filter(
    (path) => !/^(<stdin>|\(disabled\)|node_modules\/kartstep\/dist\/)/.test(path),
  );
  assert.deepEqual(strangers, []);

  const files = Object.fromEntries(outputFiles.map((file) => [file.path, file.contents]));
  const page = await openPage(
    await launchBrowser(t),
    await serveFolder(t, corpus, { ...files, "/index.html": "" }),
  );
  const { results, missing } = await page.evaluate(async () => ({ ...(await import("/page.js")) }));
  assert.deepEqual(results, nativeResults);
  assert.match(missing, /could not be loaded: .*missing\.wasm answered 404/);
  assert.deepEqual(page.errors, []);
});

test(
  "the scene and the element bundle for a page, and tokens and the gateway do not",
  installed,
  async () => {
    const { outputFiles } = await bundle(`import "kartstep/replay-element"; export * from "kartstep/scene";`);
    assert.match(outputFiles[0].text, /customElements\.define/);
    for (const entry of ["tokens", "gateway"]) {
      await assert.rejects(bundle(`import "kartstep/${entry}";`), /Could not resolve "kartstep\//);
    }
  },
);

test("its command starts a gateway", installed, async (t) => {
  const { address } = await startServer(t);
  const command = join(project, "node_modules/.bin/kartstep-gateway");
  const { url } = await startProgram(t, command, [
    "--server",
    address,
    "--listen",
    "127.0.0.1:0",
    "--json",
  ]).nextJson();
  assert.equal((await fetch(new URL("healthz", url))).status, 200);
});

/** The manual's examples in this language. */
function examples(language) {
  const manual = readFileSync(join(checkout, "docs/web.md"), "utf8");
  return [...manual.matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, "gm"))].map(
    (found) => found[1],
  );
}

test("the manual's examples pass a strict compiler, and its first one runs", installed, () => {
  const names = examples("ts").map(
    (text, index) => (write(`example${index}.ts`, text), `example${index}.ts`),
  );
  write(
    "wrong.ts",
    `import { OfflineSession } from "kartstep";
    export * as gateway from "kartstep/gateway";
    // @ts-expect-error
    new OfflineSession({ bots: ["good"] });`,
  );
  const tsc = [
    join(packageFolder, "node_modules/typescript/bin/tsc"),
    "--strict",
    "--exactOptionalPropertyTypes",
  ];
  const options = "--target es2022 --module nodenext --types node --skipDefaultLibCheck".split(" ");
  const compiled = spawnSync(process.execPath, [...tsc, ...options, ...names, "wrong.ts"], {
    cwd: project,
    encoding: "utf8",
  });
  assert.deepEqual([compiled.stdout, compiled.status], ["", 0]);
  assert.match(run("example0.js"), /^(\d .*\n){8}reproduced\n$/);
});
