import assert from "node:assert/strict";
import test from "node:test";
import { init, OnlineSession } from "kartstep";
import { startServer, until } from "./support/programs.mjs";
import { udpLink } from "./support/udp.mjs";

await init();

async function join(t, server, settings) {
  const session = new OnlineSession(await udpLink(server.address), settings);
  t.after(() => session.free());
  await until("the lobby", () => session.state().phase !== "connecting");
  return session;
}

test("friends meet in a private room, vote, race a cup's race and see its points", async (t) => {
  const server = await startServer(t, "--private-rooms");
  const roomOptions = {
    cup: ["meadow", "dunes"],
    vote: true,
    karts: 2,
    teams: 2,
    vehicles: ["dkr/diddy", "kart/light"],
  };
  const host = await join(t, server, { name: "Ada", openRoom: true, readyManually: true, roomOptions });
  const friend = await join(t, server, { name: "<Zoë>", room: host.connection().room, readyManually: true });
  assert.deepEqual([host.connection().isHost, friend.connection().isHost], [true, false]);
  await until("the lobby's tracks", () => friend.lobbyTracks().length === 2);
  friend.chooseVehicles(["kart/light"]);
  friend.vote(1);
  friend.setReady(true);
  await until("the friend's choices", () => host.members()[1]?.ready && host.lobbyTracks()[1].votes === 1);
  assert.equal(host.members()[1].name, "<Zoë>");

  host.startRace();
  await until("the start signal", () => host.state().time > 1);
  assert.equal(host.track().info().name, "dunes");
  assert.equal(host.karts().find((kart) => kart.name === "<Zoë>").vehicle, "kart/light");
  host.endRace();
  const { final_hash } = await server.nextJson();
  for (const session of [host, friend]) {
    await until("the points", () => session.cup().racesRun === 1 && session.state().end === "stopped");
    assert.equal(session.state().hash, BigInt(`0x${final_hash}`));
    assert.deepEqual([session.cupKarts().length, session.cupTeams().length], [2, 2]);
  }
  friend.leave();
  assert.deepEqual([friend.connection().closeReason, friend.link.closed], ["done", true]);
});

test("junk is ignored, and a lost link closes the session with its reason", async (t) => {
  const session = await join(t, await startServer(t), { readyManually: true });
  session.link.onDatagram(new Uint8Array(5000));
  assert.equal(session.state().phase, "lobby");
  session.link.onLost("the cable is out");
  const { closeReason, closeText } = session.connection();
  assert.deepEqual(
    [session.state().phase, closeReason, closeText],
    ["closed", "link_lost", "the cable is out"],
  );
});

test("a backlog of datagrams costs few updates", async (t) => {
  const session = await join(t, await startServer(t), { readyManually: true });
  const update = t.mock.method(session, "update");
  let nowMs = performance.now() + 10;
  t.mock.method(performance, "now", () => nowMs);
  for (let count = 0; count < 100; count++) session.link.onDatagram(new Uint8Array(60));
  assert.equal(update.mock.callCount(), 1);
  nowMs += 10;
  session.link.onDatagram(new Uint8Array(60));
  assert.equal(update.mock.callCount(), 2);
});

test("settings that are refused close the link", async () => {
  const link = await udpLink("127.0.0.1:9");
  assert.throws(() => new OnlineSession(link, { token: "not one" }), {
    name: "KartstepError",
    message: /token/,
  });
  assert.ok(link.closed);
});
