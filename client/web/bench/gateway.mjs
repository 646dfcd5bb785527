// The gateway's players per core, and its memory and a race's round trips under floods, all on loopback.
// Usage: node bench/gateway.mjs [--players 64] [--seconds 10] [--rounds 6]

import { randomBytes, randomInt } from "node:crypto";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { isMainThread, Worker, workerData } from "node:worker_threads";

const ticksPerSecond = 30;

if (isMainThread) await measure();
else await flood(workerData);

async function measure() {
  const support = await import("../tests/gateway_support.mjs");
  const { addChannel, connectOf, echoServer, gatewayCommand, launch, localPeer, metric, packetOf, rawLink } =
    support;
  const count = (usual) => ({ type: "string", default: String(usual) });
  const { values } = parseArgs({ options: { players: count(64), seconds: count(10), rounds: count(6) } });
  const [players, seconds, rounds] = [values.players, values.seconds, values.rounds].map(Number);

  const words = `--json --listen 127.0.0.1:0 --metrics 127.0.0.1:0 --trust-proxy 127.0.0.1 --server ${(await echoServer()).text}`;
  const gateway = await launch(process.execPath, gatewayCommand, ...words.split(" "));
  process.on("exit", () => gateway.child.kill("SIGINT"));
  const read = (name) => metric(gateway.metrics_url, name);

  /** Each sends a packet a tick, at its own moment, and has it echoed. */
  async function startPlayers(transports) {
    const tally = { sent: 0, roundTripsMs: [] };
    const stoppers = [];
    for (const [index, transport] of transports.entries()) {
      const link = await rawLink(gateway.url, { headers: { "X-Forwarded-For": `2001:db8:1:${index}::1` } });
      if (link.reason) throw new Error(link.reason);
      link.socket.send(connectOf());
      if (transport === "webrtc") await addChannel(link);
      link.onDatagram = (echo) => {
        if (echo[0] >= 128) tally.roundTripsMs.push(performance.now() - echo.readDoubleLE(8));
      };
      const timer = setInterval(() => {
        const packet = packetOf({ size: 100 });
        packet.writeDoubleLE(performance.now(), 8);
        if (link.channel) link.channel.sendMessageBinary(packet);
        else link.socket.send(packet);
        tally.sent++;
      }, 1000 / ticksPerSecond);
      stoppers.push(() => (clearInterval(timer), link.socket.close()));
      await sleep(25);
    }
    return {
      async watch() {
        const cpuBefore = await read("process_cpu_seconds_total");
        Object.assign(tally, { sent: 0, roundTripsMs: [] });
        await sleep(seconds * 1000);
        const { sent } = tally;
        const times = tally.roundTripsMs.toSorted((a, b) => a - b);
        const at = (share) => +times[Math.floor(times.length * share)].toFixed(1);
        const cpu = (await read("process_cpu_seconds_total")) - cpuBefore;
        return {
          cpuPerEcho: cpu / times.length,
          row: {
            "% echoed": +Math.min(100, (100 * times.length) / sent).toFixed(1),
            "ms median": at(0.5),
            "ms at 99%": at(0.99),
            "% of a core": Math.round((100 * cpu) / seconds),
            MiB: Math.round((await read("process_resident_memory_bytes")) / 2 ** 20),
            "MiB of heap": Math.round((await read("nodejs_heap_size_total_bytes")) / 2 ** 20),
          },
        };
      },
      stop: () => stoppers.forEach((stop) => stop()),
    };
  }

  const print = (name, row) =>
    console.log(
      `${name}:`,
      Object.entries(row)
        .map(([unit, value]) => `${value} ${unit}`)
        .join(", "),
    );

  for (const transport of players > 0 ? ["websocket", "webrtc"] : []) {
    const race = await startPlayers(Array(players).fill(transport));
    const { row, cpuPerEcho } = await race.watch();
    print(transport, { ...row, "players a core": Math.round(1 / (cpuPerEcho * ticksPerSecond)) });
    race.stop();
  }

  const race = await startPlayers(["webrtc", "websocket"].flatMap((transport) => Array(4).fill(transport)));
  print("quiet", (await race.watch()).row);
  const { offer, close } = await localPeer();
  close();
  const worker = new Worker(import.meta.filename, {
    workerData: { url: gateway.url, webrtc: gateway.webrtc, offer },
  });
  for (let round = 1; round <= rounds; round++) {
    print(`flood ${round}`, {
      ...(await race.watch()).row,
      "links so far": await read("kartstep_gateway_links_opened_total"),
      refused: await read("kartstep_gateway_refused_total"),
    });
  }
  await worker.terminate();
  race.stop();
  gateway.child.kill("SIGINT");
  await gateway.exited;
}

/**
 * Each second, from ever new addresses: 50 offers that lead nowhere, 10 silent links and 10 that send junk;
 * and 1,000 datagrams and 10 TCP connections of junk.
 */
async function flood({ url, webrtc, offer }) {
  const { default: WebSocket } = await import("ws");
  const { createSocket } = await import("node:dgram");
  const ignore = () => undefined;
  const open = (act) => {
    const headers = { "X-Forwarded-For": `2001:db8:${randomInt(2, 9999)}:${randomInt(9999)}::1` };
    const socket = new WebSocket(`${url}/link`, { headers });
    socket.on("error", ignore).once("message", () => act(socket));
  };
  const udp = createSocket("udp4").on("error", ignore);
  const [udpHost, udpPort] = webrtc.split(":");
  const { hostname, port } = new URL(url);
  setInterval(() => {
    for (let count = 0; count < 5; count++) {
      open((socket) => (socket.send(offer), setTimeout(() => socket.terminate(), 2000)));
    }
    open(ignore);
    open((socket) => {
      for (let count = 0; count < 100; count++) socket.send(randomBytes(randomInt(1200)));
    });
    for (let count = 0; count < 100; count++)
      udp.send(randomBytes(randomInt(1200)), Number(udpPort), udpHost);
    connect(port, hostname).on("error", ignore).resume().end(randomBytes(1000));
  }, 100);
}
