// Usage: node bench/rollback.mjs FOLDER, which holds an optimised libkartstep.so.
// A 15-tick rollback of eight karts, by the same calls in WebAssembly and natively. A replay keeps a state every
// 300 ticks, so a seek back to 15 ticks after one restores it and steps 15 times.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { init, OfflineSession, ReplaySession, TICKS_PER_SECOND } from "kartstep";

const keptStateTicks = 300;
const rollbackTicks = 15;
const ratioMax = 3;
// The sides take turns, and each seek counts at its fastest, so that a busy machine disturbs both little.
const turns = 8;
const rounds = 25;

const libraryFolder = resolve(process.argv[2]);
const folder = mkdtempSync(join(tmpdir(), "kartstep-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const program = join(folder, "rollback");
const replayFile = join(folder, "race.ksr");
execFileSync("cc", [
  ...["-O2", "-o", program, join(import.meta.dirname, "rollback.c"), `-I${import.meta.dirname}/../../c`],
  ...[`-L${libraryFolder}`, `-Wl,-rpath,${libraryFolder}`, "-lkartstep"],
]);

await init();
const race = new OfflineSession({ spectate: true, karts: 8 });
race.update(3600);
writeFileSync(replayFile, race.encodeReplay());
const replay = new ReplaySession(race.encodeReplay());
const { startTime, endTime } = replay.state();

// Latest first, so that each seek goes back. The first kept state is left out: its karts stand on the grid.
const ticks = [];
for (let tick = keptStateTicks + rollbackTicks; tick < race.state().tick; tick += keptStateTicks)
  ticks.unshift(tick);
const times = ticks.map((tick) => startTime + (tick + 1e-4) / TICKS_PER_SECOND);

const nativeNs = times.map(() => Infinity);
const wasmNs = times.map(() => Infinity);
for (let turn = 0; turn < turns; turn++) {
  const words = execFileSync(program, [replayFile, rounds, ...times].map(String), { encoding: "utf8" }).split(
    " ",
  );
  const nativeHash = BigInt(words.pop());
  words.forEach((ns, i) => (nativeNs[i] = Math.min(nativeNs[i], Number(ns))));
  for (let round = 0; round < rounds; round++) {
    replay.seek(endTime);
    times.forEach((time, i) => {
      const startMs = performance.now();
      replay.seek(time);
      wasmNs[i] = Math.min(wasmNs[i], (performance.now() - startMs) * 1e6);
    });
  }
  assert.equal(replay.state().tick, ticks.at(-1));
  assert.equal(replay.state().hash, nativeHash);
}

const meanUs = (values) => values.reduce((sum, ns) => sum + ns) / values.length / 1000;
const ratio = meanUs(wasmNs) / meanUs(nativeNs);
console.log(
  `A ${rollbackTicks}-tick rollback of 8 karts: ${meanUs(wasmNs).toFixed(0)} us in WebAssembly and ` +
    `${meanUs(nativeNs).toFixed(0)} us natively, or ${ratio.toFixed(2)} times (target: at most ${ratioMax})`,
);
process.exitCode = ratio <= ratioMax ? 0 : 1;
