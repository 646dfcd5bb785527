import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { init, OnlineSession } from "kartstep";
import { mintToken } from "kartstep/tokens";
import { kartstep, startServer, temporaryFolder, until } from "./support/programs.mjs";
import { udpLink } from "./support/udp.mjs";

function makeKeys(t) {
  const [server, token] = ["server.key", "token.key"].map((name) => join(temporaryFolder(t), name));
  const flags = ["--key", server, "--token-key", token];
  const serverKey = kartstep("keygen", ...flags);
  return {
    flags,
    serverKey,
    tokenKey: readFileSync(token, "utf8"),
    serverSecret: readFileSync(server, "utf8"),
  };
}

test("a server admits a token's bearer, and refuses a forged or an expired one", async (t) => {
  await init();
  const keys = makeKeys(t);
  const server = await startServer(t, ...keys.flags);
  const present = async (token) => {
    const session = new OnlineSession(await udpLink(server.address), { token, readyManually: true });
    t.after(() => session.free());
    await until("an answer", () => session.lobby() || session.state().phase === "closed");
    return session;
  };

  const gameData = Uint8Array.of(0, 255);
  const [member] = (await present(mintToken(keys, { player: "p7", name: "Zoë", gameData }))).members();
  assert.deepEqual([member.name, member.data], ["Zoë", gameData]);

  const forged = mintToken({ ...keys, tokenKey: makeKeys(t).tokenKey });
  assert.equal((await present(forged)).connection().closeReason, "bad_token");

  const anHourAgo = Date.now() - 3_600_000;
  const clock = t.mock.method(Date, "now", () => anHourAgo);
  const expired = mintToken(keys);
  clock.mock.restore();
  assert.equal((await present(expired)).connection().closeReason, "token_expired");
});

test("at every limit a token is the command's, but for its serial and so its signature", (t) => {
  const keys = makeKeys(t);
  const claims = {
    room: "r".repeat(64),
    seats: 4,
    player: "p".repeat(64),
    name: "é".repeat(16),
    lifetime: 31622400,
  };
  const gameData = "d".repeat(128);
  const flags = Object.entries(claims).flatMap(([key, value]) => [`--${key}`, value]);
  const native = JSON.parse(kartstep("token", ...keys.flags, ...flags, "--game-data", gameData, "--json"));
  t.mock.method(Date, "now", () => (native.expires_at_s - claims.lifetime) * 1000);
  const fixedPart = (token) => Buffer.from(token, "base64url").fill(0, 41, 49).subarray(0, -32);
  assert.deepEqual(fixedPart(mintToken(keys, { ...claims, gameData })), fixedPart(native.token));
  assert.notEqual(mintToken(keys), mintToken(keys));
});

test("keys may be saved as Windows saves them, and what is wrong is named", (t) => {
  const keys = makeKeys(t);
  assert.ok(mintToken({ ...keys, tokenKey: `\ufeff${keys.tokenKey.trim()}\r\n` }));
  for (const [wrongKeys, claims, message] of [
    [{ tokenKey: keys.serverSecret }, {}, /^`tokenKey` must be the text of a token key's file$/],
    [{ tokenKey: undefined }, {}, /tokenKey/],
    [{ serverKey: keys.serverSecret }, {}, /serverKey/],
    [{}, { room: "a b" }, /room/],
    [{}, { room: "r".repeat(65) }, /room.*65.*64/],
    [{}, { seats: 5 }, /seats/],
    [{}, { player: 7 }, /player/],
    [{}, { player: "p".repeat(65) }, /player/],
    [{}, { name: "é".repeat(17) }, /name.*34.*32/],
    [{}, { gameData: new Uint8Array(129) }, /gameData/],
    [{}, { lifetime: Date.now() }, /lifetime/],
    [{}, { roomId: "final" }, /roomId/],
  ]) {
    assert.throws(() => mintToken({ ...keys, ...wrongKeys }, claims), { name: "KartstepError", message });
  }
});
