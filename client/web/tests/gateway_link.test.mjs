import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { RTCPeerConnection } from "node-datachannel/polyfill";
import { startGateway } from "../dist/gateway/index.js";
import { init, OnlineSession, openLink } from "../dist/index.js";
import { echoServer, hello, launch, udpSocket, until } from "./gateway_support.mjs";

globalThis.RTCPeerConnection = RTCPeerConnection;

async function start(t, options = {}) {
  const servers = options.servers ?? [(await echoServer()).text];
  const gateway = await startGateway({ listen: "127.0.0.1:0", ...options, servers });
  t.after(() => gateway.close());
  return gateway;
}

/** A gateway whose UDP passes a forwarder, which drops everything while `isBlocked`. */
async function startBehindFirewall(t) {
  const gateway = await start(t, { advertise: ["127.0.0.2"] });
  const port = Number(gateway.webrtc.split(":")[1]);
  const [outside, inside] = [await udpSocket("127.0.0.2", port), await udpSocket()];
  const firewall = { ...gateway, isBlocked: true };
  let client;
  outside.on("message", (datagram, from) => {
    client = from;
    if (!firewall.isBlocked) inside.send(datagram, port, "127.0.0.1");
  });
  inside.on("message", (datagram) => {
    if (!firewall.isBlocked) outside.send(datagram, client.port, client.address);
  });
  return firewall;
}

async function echoesBy(link, kind) {
  let heardBy;
  link.onDatagram = (datagram) => {
    assert.deepEqual(datagram, new Uint8Array(hello));
    heardBy = link.kind;
  };
  await until(() => (link.send(new Uint8Array(hello)), heardBy === kind));
}

test("each transport can be asked for", async (t) => {
  const { url } = await start(t);
  for (const transport of ["webrtc", "websocket"]) {
    const link = await openLink(url, { transport });
    assert.equal(link.kind, transport);
    await echoesBy(link, transport);
    link.close();
  }
});

test("a link uses the WebSocket whenever UDP is blocked, and WebRTC whenever it is not", async (t) => {
  const firewall = await startBehindFirewall(t);
  const link = await openLink(firewall.url);
  assert.equal(link.kind, "websocket");
  for (const isBlocked of [true, false, true, false]) {
    firewall.isBlocked = isBlocked;
    await echoesBy(link, isBlocked ? "websocket" : "webrtc");
  }
  link.close();
});

test("what is sent just before closing reaches the server that was named", async (t) => {
  const [first, second] = [await udpSocket(), await udpSocket()];
  const { url } = await start(t, { servers: [first.text, `far & away=${second.text}`] });
  for (const [server, socket, transport] of [
    [undefined, first, "websocket"],
    ["far & away", second, "webrtc"],
  ]) {
    const link = await openLink(url, { server, transport });
    let arrived;
    socket.once("message", (datagram) => (arrived = datagram));
    link.send(hello);
    link.close();
    await until(() => arrived?.equals(hello));
  }
  await assert.rejects(openLink(url, { server: second.text }), /no server of that name/);
});

test("a loss is explained, even to a listener that comes late", async (t) => {
  const server = await udpSocket();
  const gateway = await start(t, { servers: [server.text] });
  const [eager, late] = [
    await openLink(gateway.url),
    await openLink(gateway.url, { transport: "websocket" }),
  ];
  const lossOf = (link) => new Promise((resolve) => (link.onLost = resolve));
  server.close();
  eager.send(hello);
  assert.match(await lossOf(eager), /server is not running/);
  await gateway.close();
  assert.match(await lossOf(late), /shut down/);
  await assert.rejects(openLink(gateway.url), /gateway at 127.0.0.1:\d+ cannot be reached/);
  await assert.rejects(openLink("localhost:8080"), /not a gateway's address/);
});

test("opening can be cancelled", async (t) => {
  const controller = new AbortController();
  const mute = createServer((socket) => (socket.resume(), controller.abort())).listen(0, "127.0.0.1");
  t.after(() => mute.close());
  await once(mute, "listening");
  const opening = openLink(`http://127.0.0.1:${mute.address().port}`, { signal: controller.signal });
  await assert.rejects(opening, { name: "AbortError" });
});

test("sessions on both transports meet in a real server's private room", async (t) => {
  const native =
    process.env.KARTSTEP_COMMAND ?? fileURLToPath(new URL("../../../build/bin/kartstep", import.meta.url));
  const words = "serve --json --listen 127.0.0.1:0 --private-rooms --log-level error";
  const { child, listening } = await launch(native, ...words.split(" "));
  t.after(() => child.kill("SIGINT"));
  const { url } = await start(t, { servers: [listening], maxAddressLinks: 2 });
  await init();
  const join = async (transport, settings) => {
    const session = new OnlineSession(await openLink(url, { transport }), settings);
    t.after(() => session.free());
    return session;
  };
  const host = await join("webrtc", { openRoom: true });
  await until(() => host.lobby());
  const guest = await join("websocket", { room: host.connection().room });
  await until(() => host.members().length === 2);
  guest.leave();
  await until(() => host.members().length === 1);
  await assert.rejects(join("websocket", { openRoom: true }), /your network/);
});
