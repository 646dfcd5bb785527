// The web game itself, against a native client, through a gateway and a bad network.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Button } from "kartstep";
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
import { startBadNetwork } from "./support/udp.mjs";

const playerName = "Zoë <b>";
/** Long enough for a key to reach the server whatever is lost or late. */
const pressMs = 1500;

/** In software, WebGL would starve a small machine. The game goes on without it, and game.test.mjs draws. */
const withoutWebgl = {
  chromium: { args: ["--disable-3d-apis", "--disable-gpu"] },
  firefox: { extraPrefsFirefox: { "webgl.disabled": true } },
};

/** How the server's replay shows each key. */
const keys = {
  ArrowUp: (row) => row.input_buttons & Button.accelerate,
  ArrowLeft: (row) => row.input_x < 0,
  Space: (row) => row.input_buttons & Button.drift,
  ArrowRight: (row) => row.input_x > 0,
  ArrowDown: (row) => row.input_buttons & Button.brake,
};

async function press(page, key) {
  await page.keyboard.down(key);
  await sleep(pressMs);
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

const isPressed = (key) => (row) => row.input_source === "player" && keys[key](row);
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

async function raceNativeClient(t, { browser, host, link }) {
  const replays = temporaryFolder(t);
  const rules = "--private-rooms --karts 4 --laps 1 --finish-window 1 --races 1".split(" ");
  const server = await startServer(t, ...rules, "--replays", replays);
  const network = await startBadNetwork(t, server.address, { roundTripMs: 100, loss: 0.05 });
  const gateway = await startGateway(t, network.address, host);
  if (link === "websocket") blockUdp(gateway.webrtc);
  const native = startNativeClient(t, server.address, ..."--open --start-at 2 --rtt 100 --loss 5".split(" "));
  const [, room] = await until("the room's code", () => /--room (\w+)/.exec(native.log()));

  const page = await openPage(await launchBrowser(t, browser, withoutWebgl[browser]), `${gateway.url}?room=${room}`);
  await reach(page, "join");
  await page.type("#join-name", playerName);
  await page.keyboard.press("Enter");
  await reach(page, "lobby");
  await until(`a link by ${link}`, async () => (await textOf(page, "link-kind")) === link);
  await click(page, "ready");
  await reach(page, "race");
  for (const key in keys) await press(page, key);
  await until(`a race by ${link}`, async () => (await textOf(page, "link-kind")) === link, 5);
  t.diagnostic(await textOf(page, "network-figures"));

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
  raceNativeClient(t, { browser: "chromium", host: "127.0.0.1", link: "webrtc" }));

test("Chromium races a native client with UDP blocked", (t) =>
  raceNativeClient(t, { browser: "chromium", host: isolatedAddress, link: "websocket" }));

const thorough = { skip: !process.env.KARTSTEP_THOROUGH && "`scripts/web check` runs it" };
test("Firefox races a native client over WebRTC", thorough, (t) =>
  raceNativeClient(t, { browser: "firefox", host: isolatedAddress, link: "webrtc" }),
);

test("a hidden tab keeps its seat, and a reload takes it back", async (t) => {
  const replays = temporaryFolder(t);
  const server = await startServer(t, "--karts", 2, "--laps", 99, "--ready-time", 600, "--replays", replays);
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
  const page = await openPage(browser, gateway.url);
  await reach(page, "title");
  await page.type("#name", playerName);
  await click(page, "quick-match");
  await reach(page, "lobby");
  await click(page, "ready");
  await reach(page, "race");
  await press(page, "ArrowLeft");

  await (await browser.newPage()).bringToFront();
  await until("the tab to be hidden", () => page.evaluate(() => document.hidden));
  // A bot takes over after 2 s without an input in time.
  await sleep(6000);
  await page.bringToFront();
  await press(page, "ArrowRight");

  await page.reload();
  await reach(page, "race");
  await press(page, "ArrowDown");
  await press(page, "ArrowDown");
  server.child.kill("SIGINT");
  await server.ended;

  const rows = rowsOfPlayer(replays);
  assert.deepEqual(keysInOrder(rows), ["ArrowLeft", "ArrowRight", "ArrowDown"]);
  const hidden = rows.slice(
    rows.findLastIndex(isPressed("ArrowLeft")),
    rows.findIndex(isPressed("ArrowRight")),
  );
  const own = hidden.filter((row) => row.input_source === "player").length;
  t.diagnostic(`${own} of ${hidden.length} inputs came in time while it was hidden`);
  assert.ok(own > hidden.length / 2);
  assert.deepEqual(page.errors, []);
});
