import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { init, OfflineSession, Track } from "../dist/index.js";
import { gap } from "../dist/viewer/progress.js";
import { launchBrowser, openPage, serveFolder } from "./support/browser.mjs";
import { checkout, packageFolder } from "./support/programs.mjs";

const NAME = "<img src=x onerror=alert(1)>";

/** One lap, in which a bot drives the kart of a player called NAME. */
function race(trackName, skill) {
  const session = new OfflineSession({ track: Track.builtin(trackName), name: NAME, karts: 2, laps: 1 });
  session.setBot(skill);
  session.update(300);
  return { bytes: session.encodeReplay(), time: session.kart(0).lapStart };
}

test("the gap is how long ago the leader was where the other is", () => {
  const times = [0, 10, 20];
  const fast = { times, distances: [0, 200, 400], finishTime: 10 };
  const slow = { times, distances: [0, 100, 200], finishTime: 20 };
  // After 8 s the slow kart is at 80 m, which the fast one passed after 4 s.
  assert.equal(gap(slow, fast, 8), 4);
  assert.equal(gap(fast, slow, 8), -4);
  assert.equal(gap(fast, slow, 10), -10);
  assert.equal(gap(fast, slow, -1), undefined);
});

test("<kartstep-replay>", async (t) => {
  await init();
  const [slow, fast] = [race("meadow", "novice"), race("meadow", "expert")];
  const url = await serveFolder(t, join(packageFolder, "dist"), {
    "/index.html": `<!doctype html><meta name="viewport" content="width=device-width">
      <script type="module" src="kartstep-replay.js"></script><body>`,
    "/slow.ksr": slow.bytes,
    "/fast.ksr": fast.bytes,
    "/short.ksr": fast.bytes.subarray(0, -20),
    "/dunes.ksr": race("dunes", "expert").bytes,
    "/junk.ksr": "not a replay",
    "/signed.ksr": readFileSync(join(checkout, "tests/data/stored-1/signed.ksr")),
    "/own.kstrack": readFileSync(
      join(
        checkout,
        "tests/data/stored-1/7cf547b8a68248f0ff942dd7deec5cde53602fb29af2331d50f40560d8ce5638.kstrack",
      ),
    ),
  });
  const page = await openPage(await launchBrowser(t), url);
  let workers = 0;
  page.on("workercreated", () => workers++);
  await page.evaluate(() => {
    window.draws = 0;
    const { drawArrays } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.drawArrays = function (...args) {
      window.draws++;
      drawArrays.apply(this, args);
    };
    window.settle = async () => {
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    };
    window.outcome = () =>
      new Promise(
        (resolve) => (window.viewer.onload = window.viewer.onerror = (event) => resolve(event.type)),
      );
    window.part = (selector) => window.viewer.shadowRoot.querySelector(selector);
  });

  /** Hidden unless a test needs its picture, which is slow to draw in software. */
  const show = (attributes) =>
    page.evaluate((attributes) => {
      window.viewer = document.createElement("kartstep-replay");
      for (const entry of Object.entries({ hidden: "", quality: "low", ...attributes }))
        window.viewer.setAttribute(...entry);
      document.body.replaceChildren(window.viewer);
      return window.outcome();
    }, attributes);
  const text = (selector) =>
    page.evaluate((selector) => window.settle().then(() => window.part(selector).textContent), selector);
  const click = (selector) => page.evaluate((selector) => window.part(selector).click(), selector);
  const seek = (time) => page.evaluate((time) => (window.viewer.currentTime = time), time);

  await t.test("verifies in a worker, keeps names as text, and steps both ways", async () => {
    assert.equal(await show({ src: "slow.ksr", ghost: "fast.ksr", kart: "0", "ghost-kart": "0" }), "load");
    assert.equal(await text(".verdict summary"), "Verified");
    assert.equal(workers, 2);
    assert.equal(await text('[aria-pressed="true"] bdi'), NAME);
    await seek(5);
    await click(".forward");
    assert.equal(await text(".time"), "0:05.033");
    await click(".back");
    await click(".back");
    assert.equal(await text(".time"), "0:04.967");
    // A novice lifts now and then.
    const lit = await page.evaluate(async () => {
      for (let second = 3; second < 10; second++) {
        window.viewer.currentTime = second;
        await window.settle();
        if (window.part(".inputs .on")) return window.part(".inputs .on").textContent;
      }
    });
    assert.match(lit, /Go/);
  });

  await t.test("ends on the difference of the two finishing times", async () => {
    await seek(1000);
    assert.equal(await text(".gap"), `+${(slow.time - fast.time).toFixed(2)} s`);
  });

  await t.test("plays to the end on the screen, and draws nothing when paused or removed", async () => {
    assert.equal(await page.evaluate(() => window.draws), 0);
    await page.evaluate(() => {
      window.viewer.currentTime -= 0.2;
      window.viewer.hidden = false;
      window.part(".frame").focus();
    });
    await page.keyboard.press("Space");
    await page.waitForFunction(() => window.viewer.paused && window.draws > 0);
    const seen = await page.evaluate(async () => {
      await window.settle();
      const { draws } = window;
      const context = window.part(".view").getContext("webgl2");
      await window.settle();
      const { value, max } = window.part("input");
      window.viewer.remove();
      await window.settle();
      return { atEnd: value === max, laterDraws: window.draws - draws, freed: context.isContextLost() };
    });
    assert.deepEqual(seen, { atEnd: true, laterDraws: 0, freed: true });
  });

  await t.test("says what is wrong", async () => {
    for (const [attributes, outcome, selector, message] of [
      [{ src: "short.ksr" }, "load", ".verdict", /Cut short/],
      [{ src: "fast.ksr", ghost: "dunes.ksr" }, "load", ".message", /another track/],
      [{ src: "fast.ksr", kart: "2" }, "load", ".message", /karts 0 to 1/],
      [{ src: "absent.ksr" }, "error", ".message", /absent\.ksr.*404/],
      [{ src: "junk.ksr" }, "error", ".message", /damaged/],
      [{ src: "signed.ksr" }, "error", ".message", /needs its track/],
    ]) {
      assert.equal(await show(attributes), outcome);
      assert.match(await text(selector), message);
    }
  });

  await t.test("takes dropped files, and trusts only the keys that it is given", async () => {
    const { verdict, signer } = await page.evaluate(async () => {
      const dataTransfer = new DataTransfer();
      for (const name of ["own.kstrack", "signed.ksr"]) {
        dataTransfer.items.add(new File([await (await fetch(name)).blob()], name));
      }
      window.part(".frame").dispatchEvent(new DragEvent("drop", { dataTransfer }));
      await window.outcome();
      return { verdict: window.viewer.verdict.verdict, signer: window.viewer.verdict.signer };
    });
    assert.equal(verdict, "reproduced");
    await show({ src: "signed.ksr", track: "own.kstrack", "trusted-keys": signer });
    assert.equal(await text(".verdict summary"), "Verified and signed");
  });

  assert.deepEqual(page.errors, []);
});
