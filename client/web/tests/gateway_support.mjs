// Stand-ins for a server and for browsers, for the gateway's tests and its benchmark.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { PeerConnection } from "node-datachannel";
import WebSocket from "ws";

export const gatewayCommand = fileURLToPath(new URL("../dist/gateway/main.js", import.meta.url));

// Datagrams with the clear parts that docs/protocol.md gives them.
export const hello = Buffer.concat([Buffer.from("KST\x01"), Buffer.alloc(252)]);
export const connectOf = (filling = 0) => Buffer.concat([Buffer.from("KST\x04"), Buffer.alloc(150, filling)]);
export const packetOf = ({ id = 1, size = 60, filling = 0 } = {}) =>
  Buffer.concat([Buffer.from([128, id, 0, 0, 0, 0]), Buffer.alloc(size - 6, filling)]);

export async function until(condition) {
  for (const deadline = Date.now() + 20_000; !(await condition()); await sleep(10)) {
    assert.ok(Date.now() < deadline, `never true: ${condition}`);
  }
}

export async function udpSocket(address = "127.0.0.1", port = 0) {
  const socket = createSocket({ type: "udp4", recvBufferSize: 4 << 20 });
  await once(socket.bind(port, address), "listening");
  return Object.assign(socket.unref(), { text: `${address}:${socket.address().port}` });
}

export async function echoServer() {
  const socket = await udpSocket();
  return socket.on("message", (datagram, from) => socket.send(datagram, from.port, from.address));
}

/** A process, and its first line as JSON. */
export async function launch(command, ...words) {
  const child = spawn(command, words, { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
  assert.equal(typeof line, "string", `${command} exited with ${line}`);
  return { child, exited, ...JSON.parse(line) };
}

/** The sum of the samples whose lines start with `prefix`. */
export async function metric(metricsUrl, prefix) {
  const lines = (await (await fetch(metricsUrl)).text()).split("\n");
  return lines
    .filter((line) => line.startsWith(prefix))
    .reduce((sum, line) => sum + +line.split(" ").at(-1), 0);
}

/** A link made by hand, which can break the rules. It resolves once the gateway has taken or refused it. */
export async function rawLink(url, socketOptions = {}) {
  const socket = new WebSocket(`${url}/link`, socketOptions);
  const link = { socket, datagrams: [], reason: undefined, answer: undefined };
  link.onDatagram = (datagram) => link.datagrams.push(datagram);
  socket.on("message", (data, isBinary) => {
    if (isBinary) return link.onDatagram(data);
    const { reason, sdp } = JSON.parse(data);
    link.reason ??= reason;
    link.answer ??= sdp;
  });
  socket.on("error", () => undefined);
  await once(socket, "message");
  return link;
}

/** The library frees a channel only if it has this listener. */
export function keepUntilClosed(channel) {
  channel.onClosed(() => channel.close());
  return channel;
}

/** A peer on loopback, and its offer with its candidate. */
export async function localPeer() {
  const peer = new PeerConnection("client", { iceServers: [], bindAddress: "127.0.0.1" });
  peer.onStateChange(() => peer);
  const channel = peer.createDataChannel("race", {
    negotiated: true,
    id: 0,
    unordered: true,
    maxRetransmits: 0,
  });
  keepUntilClosed(channel);
  await until(() => peer.gatheringState() === "complete");
  const close = () => (channel.close(), peer.close());
  return { peer, channel, offer: peer.localDescription().sdp, close };
}

/** Gives a `rawLink` an open data channel, which ends with it. */
export async function addChannel(link) {
  const { peer, channel, offer, close } = await localPeer();
  link.socket.once("close", close);
  channel.onMessage((datagram) => link.onDatagram(datagram));
  link.socket.send(offer);
  await until(() => link.answer);
  peer.setRemoteDescription(link.answer, "answer");
  await until(() => channel.isOpen());
  return Object.assign(link, { peer, channel });
}
