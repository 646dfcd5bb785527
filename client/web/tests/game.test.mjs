// The built site on a static host, below a path of its own.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { launchBrowser, openPage, serveFolder } from "./support/browser.mjs";
import {
  kartstep,
  packageFolder,
  startProgram,
  startServer,
  temporaryFolder,
  until,
} from "./support/programs.mjs";

const textOf = (page, selector) => page.$eval(selector, (node) => node.textContent);
const textsOf = (page, selector) => page.$$eval(selector, (nodes) => nodes.map((node) => node.textContent));
const press = (page, selector) => page.$eval(selector, (node) => node.click());
const reach = (page, screen) => page.waitForSelector(`body[data-screen="${screen}"]`);
const untilText = (page, selector, pattern) =>
  until(`${pattern} in ${selector}`, async () => pattern.test(await textOf(page, selector)));

test("the web game", async (t) => {
  // WebGL in software would take most of the time, and the game must say that it lacks it anyway.
  const browser = await launchBrowser(t, "chromium", { args: ["--disable-3d-apis"] });
  const files = { "/site/config.json": "{}" };
  const site = `${await serveFolder(t, packageFolder, files)}site/`;

  async function open(t, query = "", choices = {}) {
    const page = await openPage(browser, "about:blank");
    await page.evaluateOnNewDocument((text) => {
      if (!sessionStorage.isPrepared) localStorage["kartstep.choices"] = text;
      sessionStorage.isPrepared = true;
      // The page's clock runs `pace` times as fast as the real one.
      const realNow = performance.now.bind(performance);
      let [realMs, toldMs] = [0, 0];
      performance.now = () => {
        const passedMs = realNow() - realMs;
        realMs += passedMs;
        return (toldMs += passedMs * (window.pace ?? 1));
      };
    }, JSON.stringify(choices));
    await page.goto(site + query);
    await page.waitForSelector("body[data-screen]");
    t.after(async () => {
      await page.close();
      assert.deepEqual(page.errors, []);
    });
    return page;
  }
  const setPace = (page, pace) => page.evaluate((pace) => (window.pace = pace), pace);

  await t.test("keeps good choices over a reload, and drops bad ones", async (t) => {
    const page = await open(t, "", { vehicle: "no/such", laps: "many", name: 7 });
    assert.match(await page.$eval("#no-webgl:not([hidden])", (node) => node.textContent), /no WebGL 2/);
    await page.type("#name", "é".repeat(17));
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await reach(page, "setup");
    assert.deepEqual(await textsOf(page, "#setup .picker b"), [
      "Kart",
      "Medium",
      "Party",
      "3",
      "Skilled",
      "None",
    ]);
    await page.focus("#pick-laps");
    await page.keyboard.press("ArrowLeft");
    await page.reload();
    await reach(page, "title");
    assert.equal(await page.$eval("#name", (field) => field.value), "é".repeat(16), "32 bytes");
    await press(page, "#race-bots");
    assert.equal(await textOf(page, "#pick-laps b"), "2");
  });

  await t.test("races a cup's first race, and saves a replay that verifies", async (t) => {
    const name = "<img src=x>";
    const page = await open(t, "", { name, track: "cup", game: "elimination" });
    await press(page, "#race-bots");
    await press(page, "#go");
    await setPace(page, 4);
    await page.keyboard.down("KeyW");
    await untilText(page, "#speed", /^[1-9]\d/);
    await page.keyboard.up("KeyW");

    await page.keyboard.press("Escape");
    await reach(page, "pause");
    await page.keyboard.press("Escape");
    await reach(page, "race");
    // The kart stands, so it is the first to be put out.
    await setPace(page, 100);
    await reach(page, "results");
    assert.equal(await textOf(page, "#results-heading"), "Out, in 8th place");
    assert.deepEqual(await textsOf(page, "#cup-table .own td"), ["8", name, "+5", "5"]);
    assert.equal(await page.$("img"), null);

    const downloadPath = temporaryFolder(t);
    await (
      await page.createCDPSession()
    ).send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath });
    await press(page, "#save-replay");
    await until("the download", () => readdirSync(downloadPath).includes("meadow.ksr"));
    const hash = await textOf(page, "#final-hash");
    assert.match(hash, /^[0-9a-f]{16}$/);
    assert.match(kartstep("verify", "--json", join(downloadPath, "meadow.ksr")), new RegExp(hash));

    await press(page, "#continue");
    await untilText(page, "#cup-table", /^Cup, 2 of/);
    assert.deepEqual(await textsOf(page, "#cup-table .own td"), ["8", name, "+5", "10"]);
  });

  await t.test("is worked by a gamepad, and by touch", async (t) => {
    const page = await open(t, "", { game: "classic" });
    const hold = (button) =>
      page.evaluate(async (button) => {
        const buttons = Array.from({ length: 16 }, (_, index) => ({ value: Number(index === button) }));
        navigator.getGamepads = () => [null, { buttons, axes: [0, 0] }];
        for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
      }, button);
    const [a, start] = [0, 9];
    for (const screen of ["setup", "race"]) {
      await hold(undefined);
      await hold(a);
      await reach(page, screen);
    }
    await setPace(page, 4);
    await untilText(page, "#speed", /^[1-9]\d/);
    await hold(start);
    await reach(page, "pause");

    await page.setViewport({ width: 640, height: 360 });
    await page.tap("#restart");
    await untilText(page, "#speed", /^[1-9]\d/);
    await (await page.$("#touch-brake")).touchStart();
    await untilText(page, "#speed-cue", /Reverse/);
  });

  await t.test("explains that it has no gateway, and takes none from a link", async (t) => {
    const page = await open(t, `?room=ABCDEFGHJKLM&gateway=${encodeURIComponent(site)}`);
    await reach(page, "join");
    assert.equal(await page.$eval("#join-code", (field) => field.value), "ABCDEFGHJKLM");
    await press(page, "#join-room");
    await untilText(page, "#notice-advice", /names no gateway/);
    await press(page, "#notice-back");
    await reach(page, "title");
    assert.equal(page.url(), site);
  });

  await t.test("takes a friend into a room by its link, and back to the seat after a reload", async (t) => {
    const server = await startServer(t, "--private-rooms", "--private-vehicle", "kart/medium");
    const command = [join(packageFolder, "dist/gateway/main.js"), "--server", server.address, "--json"];
    const gateway = startProgram(t, process.execPath, [
      ...command,
      "--listen",
      "127.0.0.1:0",
      "--origin",
      new URL(site).origin,
    ]);
    files["/site/config.json"] = JSON.stringify({ gateway: (await gateway.nextJson()).url });

    const host = await open(t, "", { name: "Host", track: "glacier", laps: 5 });
    await press(host, "#open-room");
    await press(host, "#go");
    await reach(host, "lobby");
    const link = new URL(await textOf(host, "#room-link"));

    const friend = await open(t, link.search, { name: "<b>Friend" });
    assert.ok(await host.evaluate(() => document.hidden));
    await press(friend, "#join-room");
    await untilText(host, "#members", /<b>Friend/);
    await press(host, "#start-race");
    await reach(friend, "race");
    await friend.reload();
    await reach(friend, "race");
    assert.equal(await textOf(friend, "#standings .own .driver"), "<b>Friend");

    await reach(host, "race");
    await press(host, "#open-pause");
    await press(host, "#end-race:not([hidden])");
    for (const page of [host, friend]) await untilText(page, "#final-hash", /./);
    assert.equal(await textOf(host, "#final-hash"), await textOf(friend, "#final-hash"));

    await untilText(friend, "#continue", /lobby/);
    await press(friend, "#continue");
    gateway.child.kill("SIGKILL");
    await untilText(friend, "#notice-heading", /Disconnected/);
    await press(friend, "#retry");
    await untilText(friend, "#notice-cause", /cannot be reached/);
  });
});
