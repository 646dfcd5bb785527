import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { PeerConnection } from "node-datachannel";
import { subscriberOf } from "../dist/gateway/address.js";
import { startGateway } from "../dist/gateway/index.js";
import {
  addChannel,
  connectOf,
  echoServer,
  gatewayCommand,
  hello,
  keepUntilClosed,
  launch,
  localPeer,
  metric,
  packetOf,
  rawLink,
  udpSocket,
  until,
} from "./gateway_support.mjs";

async function start(t, options = {}) {
  const server = await echoServer();
  const received = [];
  server.on("message", (datagram) => received.push(datagram));
  const local = "127.0.0.1:0";
  const gateway = await startGateway({ servers: [server.text], listen: local, metrics: local, ...options });
  t.after(() => gateway.close());
  const count = (name) => metric(gateway.metricsUrl, `kartstep_gateway_${name}`);
  return { ...gateway, server, received, count };
}

function temporaryFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "gateway-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

const from = (ip) => ({ headers: { "X-Forwarded-For": ip } });

test("a link passes one handshake and one connection, and no junk", async (t) => {
  const { url, received, count } = await start(t);
  const link = await rawLink(url);
  const largest = packetOf({ size: 1200 });
  const good = [hello, connectOf(1), connectOf(1), packetOf(), largest];
  const junk = [
    connectOf(2),
    packetOf({ id: 2 }),
    packetOf({ size: 1201 }),
    Buffer.from("GET /"),
    Buffer.alloc(0),
  ];
  for (const datagram of [packetOf(), ...good.slice(0, -1), ...junk, largest]) link.socket.send(datagram);
  await until(() => link.datagrams.length === good.length);
  assert.deepEqual(received, good);
  assert.deepEqual(link.datagrams, good);
  assert.equal(await count('datagrams_dropped_total{reason="junk"}'), junk.length + 1);
});

test("peers share one UDP port, and each gets only its own datagrams", async (t) => {
  const { url, webrtc, count } = await start(t);
  const links = [await addChannel(await rawLink(url)), await addChannel(await rawLink(url))];
  const sent = links.map((_, id) => [connectOf(id), packetOf({ id, size: 1200 })]);
  links.forEach(({ channel }, id) => sent[id].forEach((datagram) => channel.sendMessageBinary(datagram)));
  await until(() => links.every((link) => link.datagrams.length === 2));
  links.forEach(({ peer, datagrams }, id) => {
    assert.deepEqual(datagrams, sent[id]);
    const { address, port } = peer.getSelectedCandidatePair().remote;
    assert.equal(`${address}:${port}`, webrtc);
  });
  assert.equal(await count('links{transport="webrtc"}'), 2);
});

test("an address in an offer is never contacted", async (t) => {
  const { url } = await start(t);
  const { offer, close } = await localPeer();
  close();
  const trapped = async () => {
    const trap = Object.assign(await udpSocket(), { count: 0 });
    trap.on("message", () => trap.count++);
    const candidate = `a=candidate:1 1 UDP 2130706431 127.0.0.1 ${trap.address().port} typ host`;
    return [trap, offer.replace(/^a=candidate:.*/m, candidate)];
  };
  const [trap, trapOffer] = await trapped();
  const link = await rawLink(url);
  link.socket.send(trapOffer);
  await until(() => link.answer);

  // The library, given such an offer as it is, calls again and again.
  const [control, controlOffer] = await trapped();
  const trusting = new PeerConnection("trusting", { iceServers: [], bindAddress: "127.0.0.1" });
  trusting.onStateChange(() => undefined);
  trusting.setRemoteDescription(controlOffer, "offer");
  await until(() => control.count >= 2);
  trusting.close();
  assert.equal(trap.count, 0);
});

test("a link that breaks the rules is closed, and its neighbour goes on", async (t) => {
  const { url } = await start(t, { maxAddressBurst: 100 });
  const neighbour = await addChannel(await rawLink(url));
  const often = (act) => Array.from({ length: 500 }, act);
  const offer = neighbour.peer.localDescription().sdp;
  for (const [needsChannel, misbehave, expected] of [
    [false, ({ socket }) => socket.send("v=0"), /does not understand/],
    [false, ({ socket }) => (socket.send(offer), socket.send(offer)), /does not understand/],
    [true, ({ channel }) => channel.sendMessage("text"), /does not understand/],
    [
      true,
      (link) => (link.extra ??= keepUntilClosed(link.peer.createDataChannel("more"))),
      /does not understand/,
    ],
    [false, ({ socket }) => often(() => socket.send(hello)), /too much/],
    [false, ({ socket }) => often(() => socket.ping()), /too much/],
    [true, ({ channel }) => often(() => channel.sendMessageBinary(Buffer.alloc(1))), /too much/],
  ]) {
    const link = await rawLink(url);
    if (needsChannel) await addChannel(link);
    await until(() => {
      try {
        if (!link.reason) misbehave(link);
      } catch {
        // The channel was closed under it.
      }
      return link.reason;
    });
    assert.match(link.reason, expected);
  }
  const oversized = await rawLink(url);
  oversized.socket.send(Buffer.alloc(8193));
  assert.equal((await once(oversized.socket, "close"))[0], 1009);

  await until(() => (neighbour.channel.sendMessageBinary(hello), neighbour.datagrams.length > 0));
});

test("only a session's packets, both ways, keep a link open", async (t) => {
  const { url } = await start(t, { silenceTime: 2 });
  const [racing, silent, greeting] = [await rawLink(url), await rawLink(url), await rawLink(url)];
  racing.socket.send(connectOf());
  await until(() => {
    racing.socket.send(packetOf());
    greeting.socket.send(hello);
    return silent.reason && greeting.reason;
  });
  assert.match(silent.reason, /silent/);
  assert.match(greeting.reason, /silent/);
  assert.equal(racing.reason, undefined);
});

test("datagrams for a client that does not read are dropped", async (t) => {
  const { url, server, count } = await start(t);
  const link = await rawLink(url);
  link.socket.send(hello);
  const [, relay] = await once(server, "message");
  link.socket.pause();
  await until(async () => {
    for (let sent = 0; sent < 500; sent++) {
      await new Promise((resolve) =>
        server.send(packetOf({ size: 1200 }), relay.port, relay.address, resolve),
      );
      await new Promise(setImmediate);
    }
    return (await count('datagrams_dropped_total{reason="slow_client"}')) > 0;
  });
  link.socket.terminate();
});

test("an address is an IPv4 address or an IPv6 /64", () => {
  const same = (a, b) => subscriberOf(a) === subscriberOf(b);
  assert.ok(same("192.0.2.1", "::ffff:192.0.2.1") && same("192.0.2.1", "::FFFF:c000:201"));
  assert.ok(!same("::ffff:192.0.2.1", "::ffff:192.0.2.2"));
  assert.ok(same("2001:db8::1", "2001:0DB8:0:0:1:2:3:4") && same("2001:db8:0:1::", "2001:db8::1:2:3:4:5"));
  assert.ok(!same("2001:db8::1", "2001:db8:0:1::1"));
  assert.ok(same("0000:0000:0000:0000:0000:ffff:192.100.200.100%eth0", "192.100.200.100"));
});

test("a link that shook hands counts against its address for a while after it closes", async (t) => {
  const { url, count } = await start(t, { maxAddressLinks: 1, holdTime: 2, trustProxies: ["127.0.0.0/8"] });
  const leave = async ({ socket }) => {
    socket.close();
    await until(async () => (await count("links{")) === 0);
  };
  await leave(await rawLink(url, from("2001:db8::1")));
  const player = await rawLink(url, from("2001:db8::2"));
  assert.equal(player.reason, undefined);
  assert.match((await rawLink(url, from("192.0.2.9, 2001:db8::3"))).reason, /your network/);
  player.socket.send(connectOf());
  await leave(player);
  assert.match((await rawLink(url, from("2001:db8::4"))).reason, /your network/);
  assert.equal((await rawLink(url, from("2001:db8:0:1::1"))).reason, undefined);
  await until(async () => (await rawLink(url, from("2001:db8::4"))).reason === undefined);
});

test("new links are limited for each address, whatever a stranger's header says, and in all", async (t) => {
  const refusals = async (options) => {
    const { url } = await start(t, options);
    const links = await Promise.all([1, 2, 3, 4, 5].map((host) => rawLink(url, from(`192.0.2.${host}`))));
    return links.map(({ reason }) => reason).filter(Boolean);
  };
  const trustProxies = ["127.0.0.1"];
  assert.match((await refusals({ maxAddressBurst: 2 }))[0], /your network.*few seconds/);
  assert.deepEqual(await refusals({ maxAddressBurst: 2, trustProxies }), []);
  assert.match((await refusals({ maxLinkRate: 1, trustProxies }))[0], /Too many are connecting\./);
  assert.deepEqual(await refusals({ maxLinks: 4 }), ["The gateway is full. Try again later."]);
});

test("junk that comes with the request closes its link once", async (t) => {
  const { url, count } = await start(t);
  const { hostname, port } = new URL(url);
  const request =
    "GET /link HTTP/1.1\r\nHost: gateway\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" +
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
  await once(connect(port, hostname).end(`${request}junk`).resume(), "close");
  // Longer than a link lingers.
  await sleep(500);
  assert.equal(await count("links_closed_total{"), 1);
});

test("an address has only so many TCP connections", async (t) => {
  const { url, count } = await start(t, { maxAddressLinks: 2 });
  const { hostname, port } = new URL(url);
  const sockets = Array.from({ length: 53 }, () => connect(port, hostname).on("error", () => undefined));
  await until(async () => (await count('refused_total{reason="address_connections"}')) === 3);
  for (const socket of sockets) socket.destroy();
});

test("pages are let in from the gateway's own origin and those listed", async (t) => {
  const { url } = await start(t, { origins: ["https://Game.example/"] });
  const isAllowed = async (origin, headers) => (await rawLink(url, { origin, headers })).reason === undefined;
  assert.ok(await isAllowed(url));
  assert.ok(await isAllowed("https://game.example"));
  for (const origin of ["http://game.example", "https://game.example.net", "http://127.0.0.1:1", "null"]) {
    assert.ok(!(await isAllowed(origin)), origin);
  }
  assert.ok(!(await isAllowed("http://rebound.example", { Host: "rebound.example" })));
});

test("it serves a site, and nothing hidden or outside it", async (t) => {
  const folder = temporaryFolder(t);
  mkdirSync(join(folder, "site"));
  for (const name of ["site/index.html", "site/a.wasm", "site/.env", "secret"])
    writeFileSync(join(folder, name), name);
  const { url } = await start(t, { site: join(folder, "site") });
  assert.equal(await (await fetch(`${url}/?room=A`)).text(), "site/index.html");
  assert.equal((await fetch(`${url}/a.wasm`)).headers.get("content-type"), "application/wasm");
  for (const path of ["/.env", "/../secret", "/%2e%2e/secret", "/%00", "/%", "/metrics"]) {
    const [response] = await once(get(url, { path }), "response");
    assert.equal(response.resume().statusCode, 404, path);
  }
});

test("it speaks TLS", async (t) => {
  const [tlsCert, tlsKey] = ["cert.pem", "key.pem"].map((name) => join(temporaryFolder(t), name));
  const request = "req -x509 -newkey ed25519 -nodes -subj /CN=gateway -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-out", tlsCert, "-keyout", tlsKey], { stdio: "ignore" });
  const { url } = await start(t, { tlsCert, tlsKey });
  assert.match(url, /^https:/);
  const link = await rawLink(url, { ca: readFileSync(tlsCert), origin: url });
  link.socket.send(hello);
  await until(() => link.datagrams.length === 1);
});

test("SIGTERM refuses newcomers, serves the rest, and exits after the last", async (t) => {
  const server = await echoServer();
  const words = [gatewayCommand, "--json", "--listen", "127.0.0.1:0", "--server", server.text];
  const { child, exited, url } = await launch(process.execPath, ...words);
  t.after(() => child.kill("SIGKILL"));
  const link = await addChannel(await rawLink(url));
  assert.equal((await fetch(`${url}/readyz`)).status, 200);
  child.kill("SIGTERM");
  await until(async () => (await fetch(`${url}/readyz`)).status === 503);
  assert.equal((await fetch(`${url}/healthz`)).status, 200);
  assert.match((await rawLink(url)).reason, /closing/);
  link.channel.sendMessageBinary(hello);
  await until(() => link.datagrams.length === 1);
  link.socket.close();
  assert.deepEqual(await exited, [0, null]);
});

test("SIGINT tells the players and exits", async (t) => {
  const words = [gatewayCommand, "--json", "--listen", "127.0.0.1:0", "--server", (await echoServer()).text];
  const { child, exited, url } = await launch(process.execPath, ...words);
  t.after(() => child.kill("SIGKILL"));
  const link = await addChannel(await rawLink(url));
  child.kill("SIGINT");
  assert.deepEqual(await exited, [0, null]);
  await until(() => link.reason === "The gateway shut down.");
});

test("a drain ends after its time", async (t) => {
  const { url, drain } = await start(t, { drainTime: 1 });
  const link = await rawLink(url);
  await drain();
  await until(() => link.reason === "The gateway shut down.");
});

test("a bad option is named", async (t) => {
  const { url, webrtc } = await start(t);
  for (const [options, message] of [
    [{ servers: [] }, /^servers: give at least one/],
    [{ servers: ["::1:7777"] }, /^servers: .*not HOST:PORT/],
    [{ servers: ["a=127.0.0.1:1", "a=127.0.0.1:2"] }, /^servers: 'a' is given twice/],
    [{ listen: new URL(url).host }, /^listen: .*EADDRINUSE/],
    [{ webrtc }, /^webrtc: .*EADDRINUSE/],
    [{ origins: ["example.com"] }, /^origins: /],
    [{ trustProxies: ["10.0.0.0/33"] }, /^trustProxies: /],
    [{ advertise: ["example.com"] }, /^advertise: /],
    [{ site: gatewayCommand }, /^site: .*not a folder/],
    [{ tlsCert: gatewayCommand }, /^tlsKey: /],
    [{ tlsCert: gatewayCommand, tlsKey: gatewayCommand }, /^tlsCert: /],
  ]) {
    await assert.rejects(start(t, options), { message });
  }
  const { status, stderr } = spawnSync(process.execPath, [gatewayCommand, "--max-links", "many"]);
  assert.equal(status, 2);
  assert.match(String(stderr), /--max-links: must be a whole number/);
});

test("the manual has every flag of the help", () => {
  const manual = readFileSync(new URL("../../../docs/gateway.md", import.meta.url), "utf8");
  const flags = String(execFileSync(process.execPath, [gatewayCommand, "--help"])).match(
    /(?<=^ {2})--[\w-]+/gm,
  );
  assert.deepEqual(
    flags.filter((flag) => !manual.includes(`\`${flag}`)),
    [],
  );
});
