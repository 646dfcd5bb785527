// The web game itself, against a native client, through a gateway and a bad network.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Button, init, OnlineSession } from "kartstep";
import { isolatedAddress, launchBrowser, openPage } from "./support/browser.mjs";
import {
  kartstep,
  packageFolder,
  startNativeClient,
  startProgram,
  startServer,
  temporaryFolder,
  until,
} from "./support/programs.mjs";
import { startBadNetwork, udpLink } from "./support/udp.mjs";

await init();

const playerName = "Zoë <b>";

/** In software, WebGL would starve a small machine. The game goes on without it, and game.test.mjs draws. */
const withoutWebgl = {
  chromium: { args: ["--disable-3d-apis", "--disable-gpu"] },
  firefox: { extraPrefsFirefox: { "webgl.disabled": true } },
};

/** The way that each key steers, and its buttons. A bot that stood in would hold the accelerator too. */
const keys = {
  ArrowLeft: [-1, 0],
  ShiftLeft: [0, Button.drift],
  ArrowRight: [1, 0],
  ArrowUp: [0, Button.accelerate],
  ArrowDown: [0, Button.brake],
};
const isKey = (key, x, buttons) => Math.sign(x) === keys[key][0] && buttons === keys[key][1];

/** Holds a key until another player has seen it for a while, however slow the machine is. */
async function press(page, key, witness) {
  let sightings = 0;
  await page.keyboard.down(key);
  await until(`${key} to be seen`, () => {
    const kart = witness.karts().find(({ name }) => name === playerName);
    sightings = kart && isKey(key, kart.inputX, kart.buttons) ? sightings + 1 : 0;
    return sightings === 15;
  });
  await page.keyboard.up(key);
}

/** The rows of the page's kart in the folder's one replay. */
function rowsOfPlayer(folder) {
  const replay = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".ksr")),
  );
  const lines = kartstep("replay", "export", replay, "--json").trim().split("\n");
  return lines.map((line) => JSON.parse(line)).filter((row) => row.name === playerName);
}

const isPressed = (key) => (row) =>
  row.input_source === "player" && isKey(key, row.input_x, row.input_buttons);
const keysInOrder = (rows) => [
  ...new Set(rows.flatMap((row) => Object.keys(keys).filter((key) => isPressed(key)(row)))),
];

function startGateway(t, serverAddress, host) {
  const args = [
    "--server",
    serverAddress,
    "--listen",
    `${host}:0`,
    "--site",
    join(packageFolder, "site"),
    "--json",
  ];
  return startProgram(t, process.execPath, [join(packageFolder, "dist/gateway/main.js"), ...args]).nextJson();
}

/** Routes what is sent to a UDP port to a neighbour that does not exist, so it is dropped without a word. */
function blockUdp(address) {
  const commands = [
    "rule add pref 100 lookup local",
    "rule delete pref 0",
    "route add default via 10.77.0.2 table 7",
    `rule add pref 10 ipproto udp dport ${address.split(":")[1]} lookup 7`,
  ];
  execFileSync("ip", ["-batch", "-"], { input: commands.join("\n") });
}

const textOf = (page, id) => page.$eval(`#${id}`, (element) => element.textContent);
const click = (page, id) => page.$eval(`#${id}`, (element) => element.click());
const reach = (page, screen) => until(`the screen '${screen}'`, () => page.$(`#${screen}:not([hidden])`));

/** A server for one race, in a private room whose host is a player in Node. */
async function openRoom(t, laps) {
  const replays = temporaryFolder(t);
  const rules = `--private-rooms --karts 4 --laps ${laps} --races 1 --player-window 600`.split(" ");
  const server = await startServer(t, ...rules, "--replays", replays);
  const host = new OnlineSession(await udpLink(server.address), { openRoom: true });
  t.after(() => host.free());
  host.setBot("novice");
  return { server, replays, host, room: await until("the room's code", () => host.connection().room) };
}

async function enterRace(page, host, players) {
  await reach(page, "join");
  await page.type("#join-name", playerName);
  await click(page, "join-room");
  await reach(page, "lobby");
  await click(page, "ready");
  await until("all to be ready", () => host.members().filter((member) => member.ready).length === players);
  host.startRace();
  await reach(page, "race");
  await until("the start signal", () => host.state().time > 0);
}

async function raceNativeClient(t, { browser, address, link }) {
  const { server, replays, host, room } = await openRoom(t, 1);
  const network = await startBadNetwork(t, server.address, { roundTripMs: 100, loss: 0.05 });
  const gateway = await startGateway(t, network.address, address);
  if (link === "websocket") blockUdp(gateway.webrtc);
  const impaired = ["--rtt", 100, "--loss", 5];
  const native = startNativeClient(t, server.address, "--room", room, "--name", "Native", ...impaired);
  const page = await openPage(
    await launchBrowser(t, browser, withoutWebgl[browser]),
    `${gateway.url}?room=${room}`,
  );

  await enterRace(page, host, 3);
  for (const key in keys) {
    await press(page, key, host);
    await until(`a link by ${link}`, async () => (await textOf(page, "link-kind")) === link);
  }
  await until("the native client's lap", () => {
    const { index } = host.karts().find(({ name }) => name === "Native");
    return host.lapTimes(index).length === 1;
  });
  t.diagnostic(await textOf(page, "network-figures"));
  host.endRace();

  const [serverResult, nativeResult] = [await server.nextJson(), await native.nextJson()];
  const pageHash = await until("the page's hash", () => textOf(page, "final-hash"));
  assert.deepEqual([pageHash, nativeResult.final_hash], [serverResult.final_hash, serverResult.final_hash]);
  assert.deepEqual([await textOf(page, "desyncs"), nativeResult.desyncs], ["0", 0]);
  await server.ended;
  assert.deepEqual(keysInOrder(rowsOfPlayer(replays)), Object.keys(keys));
  assert.ok(network.lost > 10);
  assert.deepEqual(page.errors, []);
}

test("Chromium races a native client over WebRTC", (t) =>
  raceNativeClient(t, { browser: "chromium", address: "127.0.0.1", link: "webrtc" }));

test("Chromium races a native client with UDP blocked", (t) =>
  raceNativeClient(t, { browser: "chromium", address: isolatedAddress, link: "websocket" }));

const thorough = { skip: !process.env.KARTSTEP_THOROUGH && "`scripts/web check` runs it" };
test("Firefox races a native client over WebRTC", thorough, (t) =>
  raceNativeClient(t, { browser: "firefox", address: isolatedAddress, link: "webrtc" }),
);

test("a hidden tab keeps its seat, and a reload takes it back", async (t) => {
  const { server, replays, host, room } = await openRoom(t, 10);
  const gateway = await startGateway(t, server.address, "127.0.0.1");
  // Puppeteer would keep a hidden tab's timers running.
  const browser = await launchBrowser(t, "chromium", {
    ...withoutWebgl.chromium,
    ignoreDefaultArgs: [
      "--disable-background-timer-throttling",
      "--disable-backgrounding-occluded-windows",
      "--disable-renderer-backgrounding",
    ],
  });
  const page = await openPage(browser, `${gateway.url}?room=${room}`);
  await enterRace(page, host, 2);
  await press(page, "ArrowLeft", host);

  await (await browser.newPage()).bringToFront();
  await until("the tab to be hidden", () => page.evaluate(() => document.hidden));
  await sleep(6000);
  await page.bringToFront();
  await press(page, "ArrowRight", host);

  await page.reload();
  await reach(page, "race");
  await press(page, "ArrowDown", host);
  host.endRace();
  await server.ended;

  const rows = rowsOfPlayer(replays);
  assert.deepEqual(keysInOrder(rows), ["ArrowLeft", "ArrowRight", "ArrowDown"]);
  const hidden = rows.slice(
    rows.findLastIndex(isPressed("ArrowLeft")),
    rows.findIndex(isPressed("ArrowRight")),
  );
  const own = hidden.filter((row) => row.input_source === "player").length;
  t.diagnostic(`${own} of ${hidden.length} inputs came in time while it was hidden`);
  // On a hidden tab's timers alone, once a second, hardly any would.
  assert.ok(own > hidden.length / 4);
  assert.deepEqual(page.errors, []);
});
