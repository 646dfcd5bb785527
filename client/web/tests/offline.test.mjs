import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import * as k from "kartstep";
import { withMemory } from "../dist/memory.js";
import { kartstep, temporaryFolder } from "./support/programs.mjs";

await k.init();

const refusal = (status, message) => ({ name: "KartstepError", status, message });

function finishedRace(settings) {
  const race = new k.OfflineSession({ spectate: true, laps: 1, karts: 3, ...settings });
  race.update(600);
  return race;
}

test("a race ends as the native one with the same options does", () => {
  const native = JSON.parse(
    kartstep(..."race --track dunes --game party --laps 1 --karts 4 --seed 7 --json".split(" ")),
  );
  const race = finishedRace({
    track: k.Track.builtin("dunes"),
    karts: 4,
    seed: 7n,
    options: { game: "party" },
  });
  assert.equal(race.state().phase, "results");
  assert.equal(race.state().tick, native.ticks);
  assert.equal(race.game().name, "party");
  assert.deepEqual(
    race.standings().map((kart) => [kart.index, kart.lapStart.toFixed(2), kart.itemsUsed]),
    native.results.map((result) => [result.kart, result.time_s.toFixed(2), result.items_used]),
  );
  assert.equal(race.splits(0).length, native.results.find((result) => result.kart === 0).splits_s.length);
  assert.equal(race.takeEvents().filter((event) => event.kind === "finish").length, 4);
  assert.deepEqual(race.takeEvents(), []);
});

test("input drives and steers the seat's kart", () => {
  const race = new k.OfflineSession({ karts: 1 });
  const { heading } = race.pose(0);
  race.update(-race.state().startTime);
  race.setInput({ buttons: k.Button.accelerate });
  race.update(1.5);
  assert.ok(race.kart(0).speed > 3);
  race.setInput({ x: 1, buttons: k.Button.accelerate });
  race.update(0.5);
  assert.ok(Math.sin(race.pose(0).heading - heading) < -0.05, "a right turn lowers the heading");
  assert.equal(race.kart(1), undefined);
});

test("a track has a floor under its grid, and loads from bytes", (t) => {
  const file = join(temporaryFolder(t), "meadow.kstrack");
  kartstep("track", "import", "--out", file, "meadow");
  const track = k.Track.load(readFileSync(file));
  assert.equal(track.info().hash, k.Track.builtin("meadow").info().hash);
  const [x, y, z] = track.gridSlots()[0].position;
  const hit = track.castRay([x, y, z], [x, y - 5, z]);
  assert.ok(Math.abs(hit.distance - k.RIDE_HEIGHT) < 0.1);
  assert.equal(track.materials()[track.mesh().materials[hit.triangle]].surface, "road");
  assert.equal(track.castRay([x, y, z], [x, y + 5, z]), undefined);
});

test("baked games and vehicles are raced", (t) => {
  const [game, vehicle] = ["game.ksgame", "car.ksvehicle"].map((name) => join(temporaryFolder(t), name));
  kartstep("game", "import", "--out", game, "party");
  kartstep("vehicle", "import", "--out", vehicle, "kart/light");
  const race = new k.OfflineSession({
    ownGame: { bytes: readFileSync(game), name: "mine" },
    ownVehicles: [{ bytes: readFileSync(vehicle), name: "ours" }],
  });
  assert.deepEqual([race.game().name, race.kart(0).vehicle, race.kart(0).model], ["mine", "ours", "kart"]);
});

test("a replay verifies here and natively, and seeks", (t) => {
  const race = finishedRace();
  const file = join(temporaryFolder(t), "race.ksr");
  writeFileSync(file, race.encodeReplay());
  const { hash } = race.state();
  assert.equal(BigInt(`0x${JSON.parse(kartstep("replay", "info", file, "--json")).final_hash}`), hash);
  const verdict = k.verifyReplay(race.encodeReplay());
  assert.deepEqual([verdict.verdict, verdict.finalHash, verdict.karts.length], ["reproduced", hash, 3]);
  assert.equal(
    k.verifyReplay(race.encodeReplay(), { expected: { rulesHashes: ["0".repeat(64)] } }).verdict,
    "wrongRules",
  );

  const replay = new k.ReplaySession(race.encodeReplay());
  replay.seek(5);
  const atFive = replay.state().hash;
  replay.seek(replay.state().endTime);
  assert.equal(replay.state().hash, hash);
  replay.seek(5);
  assert.equal(replay.state().hash, atFive);
});

test("a damaged replay is a verdict", () => {
  const bytes = finishedRace().encodeReplay();
  const junk = new TextEncoder().encode("<html>Not found</html>");
  assert.equal(k.verifyReplay(junk).verdict, "corrupt");
  assert.throws(() => new k.ReplaySession(junk), refusal("errorInput", /replay/));
  for (let at = 0; at < bytes.length; at += Math.ceil(bytes.length / 20)) {
    for (const damaged of [bytes.with(at, bytes[at] ^ 1), bytes.subarray(0, at)]) {
      assert.match(k.verifyReplay(damaged).verdict, /^(corrupt|incomplete|unsupported)$/, `at byte ${at}`);
    }
  }
});

test("bad input is refused with its cause", () => {
  const race = new k.OfflineSession();
  for (const [call, status, message] of [
    [() => new k.OfflineSession({ game: "party" }), "errorArgument", /no setting 'game'/],
    [() => new k.OfflineSession({ laps: 1.5 }), "errorArgument", /1\.5 is not a whole number/],
    [() => new k.OfflineSession({ laps: 100 }), "errorArgument", /laps/],
    [() => new k.OfflineSession({ seed: 1 }), "errorArgument", /bigint/],
    [() => new k.OfflineSession({ seed: -1n }), "errorArgument", /bigint/],
    [() => new k.OfflineSession({ name: 7 }), "errorArgument", /not a string/],
    [() => new k.OfflineSession({ name: "a\0b" }), "errorArgument", /zero character/],
    [() => new k.OfflineSession({ track: "dunes" }), "errorArgument", /"dunes" is not a Track/],
    [() => new k.OfflineSession({ track: race }), "errorArgument", /is not a Track/],
    [() => new k.OfflineSession({ rulesOf: race.track() }), "errorArgument", /is not a Session/],
    [() => new k.OfflineSession({ bots: ["good"] }), "errorArgument", /'good' is not one of none, novice/],
    [() => new k.OfflineSession({ vehicles: ["tank"] }), "errorInput", /tank/],
    [() => new k.OfflineSession({ options: { gaem: "party" } }), "errorInput", /gaem/],
    [() => new k.OfflineSession({ options: { track: "/etc/x.kstrack" } }), "errorInput", /x\.kstrack/],
    [() => new k.OfflineSession({ ownGame: { path: "a.ksgame" } }), "errorArgument", /no setting 'path'/],
    [() => k.Track.builtin("medow"), "errorInput", /'medow'.*meadow/],
    [() => k.Track.load(new Uint8Array(40)), "errorInput", /track/],
    [() => k.verifyReplay(new ArrayBuffer(4)), "errorArgument", /Uint8Array/],
    [() => race.update(NaN), "errorArgument", /seconds/],
    [() => race.setInput({ buttons: -1 }), "errorArgument", /-1 is not a whole number/],
  ]) {
    assert.throws(call, refusal(status, message), String(call));
  }
});

test("names keep their characters", () => {
  const nameOf = (name) => new k.OfflineSession({ name, karts: 1 }).kart(0).name;
  for (const name of ["Zoë 山田 🏁", "<b>&amp;</b>"]) assert.equal(nameOf(name), name);
  assert.equal(nameOf("a\nb"), "a\\x0ab");
  assert.throws(() => nameOf("é".repeat(17)), { name: "KartstepError", message: /32/ });
});

test("what is freed is refused, and what was taken from it lasts", () => {
  const track = k.Track.builtin("flyover");
  const { vertices } = track.mesh();
  const before = vertices.slice();
  const race = new k.OfflineSession({ track });
  track.free();
  track.free();
  assert.throws(() => track.info(), refusal("errorState", /freed/));
  assert.throws(() => new k.OfflineSession({ track }), refusal("errorState", /freed/));
  race.update(5);
  assert.equal(race.track().info().name, "flyover");
  race[Symbol.dispose]();
  assert.throws(() => race.state(), refusal("errorState", /freed/));
  assert.deepEqual(vertices, before);
});

test("sessions, calls and errors leak nothing", () => {
  const bytes = finishedRace({ timeLimitS: 1 }).encodeReplay();
  const use = () => {
    for (const session of [new k.OfflineSession({ name: "Ada", karts: 2 }), new k.ReplaySession(bytes)]) {
      session.update(0.1);
      session.karts();
      session.track().free();
      session.free();
    }
    for (let i = 0; i < 20; i++) assert.throws(() => new k.OfflineSession({ name: "x".repeat(5000) }));
  };
  // The allocator takes a block that fits no gap from the top of the heap, so its address says how much is in use.
  const top = () => withMemory((memory) => memory.reserve(64 << 20));
  use();
  const before = top();
  for (let i = 0; i < 30; i++) use();
  assert.ok(top() - before < 1 << 16);
  const kept = Array.from({ length: 30 }, () => new k.OfflineSession());
  assert.ok(top() - before > 1 << 16, "sessions that are not freed show");
  for (const session of kept) session.free();
});

test("every call of the C API is reachable, but for those with a reason", () => {
  const unreachable = {
    lastError: "errors are thrown with its text",
    sessionSaveReplay: "there are no files: see encodeReplay",
  };
  const source = (name) => readFileSync(new URL(`../src/${name}.ts`, import.meta.url), "utf8");
  const layer = ["builtin", "index", "offline", "online", "replay", "session", "track"].map(source).join();
  const calls = [...source("generated/calls").matchAll(/^export function (\w+)/gm)].map((found) => found[1]);
  assert.deepEqual(
    calls.filter((name) => !(name in k) && !new RegExp(`\\bc\\.${name}\\b`).test(layer)),
    Object.keys(unreachable),
  );
});
