import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { launchBrowser, openPage } from "./support/browser.mjs";
import {
  kartstep,
  kartstepCommand,
  packageFolder,
  startNativeClient,
  startProgram,
  startServer,
  temporaryFolder,
} from "./support/programs.mjs";

const NAME = "<img src=x onerror=alert(1)>";
const RACE = ["--track", "meadow", "--laps", 1, "--karts", 1];

test("a time raced on a token server appears on the board's page, and plays there", async (t) => {
  const folder = temporaryFolder(t);
  const [board, key, tokenKey, token] = ["board", "server.key", "token.key", "red.token"].map((name) =>
    join(folder, name),
  );
  const keys = ["--key", key, "--token-key", tokenKey];
  const trusted = kartstep("keygen", ...keys).trim();
  kartstep("board", "add", board, "lap", "--title", NAME, ...RACE);
  const server = await startServer(t, ...RACE, ...keys, "--admin", "127.0.0.1:0", "--replays", folder);
  writeFileSync(token, kartstep("token", ...keys, "--player", "a&b/c?d", "--name", NAME));
  const player = startNativeClient(t, server.address, "--token-file", token);
  const { url } = await startProgram(t, kartstepCommand, [
    ...["board", "serve", board, "--listen", "127.0.0.1:0", "--json", "--trust", trusted],
    ...["--server", server.started.admin_url, "--server-token-file", server.started.admin_token_file],
    ...["--viewer", join(packageFolder, "dist")],
  ]).nextJson();

  await player.nextJson();
  const runs = `${url}/v1/runs?player=${encodeURIComponent("a&b/c?d")}`;
  const page = await openPage(await launchBrowser(t), url);
  await page.waitForFunction(async (runs) => (await (await fetch(runs)).json()).runs.length, {}, runs);
  // A busy machine may slow the room, which leaves the run unranked; its player's page has it either way.
  await page.goto(`${url}/?player=${encodeURIComponent("a&b/c?d")}`);
  await (await page.waitForSelector('a[href*="run=1"]')).click();
  await page.waitForFunction(() => document.querySelector("kartstep-replay")?.currentTime > 0);
  const seen = await page.evaluate(() => ({
    verdict: document.querySelector("kartstep-replay").shadowRoot.querySelector(".verdict summary")
      .textContent,
    names: [...document.querySelectorAll("bdi")].map((element) => element.textContent),
    images: document.querySelectorAll("img").length,
  }));
  assert.equal(seen.verdict, "Verified and signed");
  assert.equal(seen.names.filter((name) => name === NAME).length, 2);
  assert.equal(seen.images, 0);
  assert.deepEqual(page.errors, []);
});
