import { createSocket, type Socket } from "node:dgram";
import { isIPv6 } from "node:net";
import type { WebSocket } from "ws";
import type { Endpoint } from "./address.js";
import { RateLimit } from "./limits.js";
import type { Metrics } from "./metrics.js";
import { dismiss, type Reason, tell } from "./reasons.js";
import { isPacket, SessionFilter } from "./session_filter.js";
import { cleanOffer, WebrtcPeer, type WebrtcPort } from "./webrtc.js";

/** About one window of a track's chunks. Beyond it, datagrams for a slow client are dropped. */
const queuedBytesMax = 64 * 1024;
/** The server's own rate, and a burst that covers all that a stalled WebSocket can have gathered. */
const messagesPerSecond = 200;
const messagesBurst = 1000;
/** Replies leave the channel once the client has used only the WebSocket for this long. */
const channelSilenceMaxMs = 1000;
/** A client's last datagrams may come through the channel just after its WebSocket has closed. */
const lingerMs = 250;

/** One link: a client's WebSocket and data channel, and a UDP socket of its own to one server. */
export class Relay {
  /** Resolves once all is freed. */
  readonly ended: Promise<void>;
  readonly filter = new SessionFilter();
  readonly #upstream: Socket;
  readonly #allowance = new RateLimit(messagesPerSecond, messagesBurst);
  #peer: WebrtcPeer | undefined;
  #state: "opening" | "open" | "lingering" | "closed" = "opening";
  #hasServerAnswered = false;
  #channelHeardAtMs = -Infinity;
  #socketHeardAtMs = -Infinity;
  #packetUpAtMs = performance.now();
  #packetDownAtMs = performance.now();

  constructor(
    private readonly socket: WebSocket,
    server: Endpoint,
    private readonly webrtc: WebrtcPort,
    private readonly metrics: Metrics,
  ) {
    // Being connected, it sends to the server and hears from it, and nobody else.
    const upstream = (this.#upstream = createSocket(isIPv6(server.address) ? "udp6" : "udp4"));
    this.ended = new Promise((resolve) => upstream.once("close", resolve));
    upstream.on("message", this.#toClient.bind(this));
    upstream.on("error", () => {
      // Later, the error could overtake a server's last packets, which say why it closed.
      if (!this.#hasServerAnswered) this.close("no_server");
    });
    upstream.once("connect", () => {
      // Junk that came with the request may have closed it already.
      if (this.#state === "closed") return;
      this.#state = "open";
      tell(socket, { type: "ready" });
    });
    upstream.connect(server.port, server.address);

    socket.on("message", (message: Buffer, isBinary) => {
      if (!this.#admit()) return;
      if (isBinary) {
        this.#socketHeardAtMs = performance.now();
        this.#toServer(message);
      } else {
        this.#answer(message.toString());
      }
    });
    socket.on("ping", (data) => {
      if (this.#admit() && socket.bufferedAmount < queuedBytesMax) socket.pong(data);
    });
    socket.on("pong", this.#admit.bind(this));
    socket.on("error", this.close.bind(this, "bad_message"));
    socket.on("close", () => {
      if (this.#state !== "open") {
        this.close("left");
        return;
      }
      this.#state = "lingering";
      setTimeout(this.close.bind(this, "left"), lingerMs);
    });
  }

  transport(): "webrtc" | "websocket" {
    const isHeard = this.#channelHeardAtMs > this.#socketHeardAtMs - channelSilenceMaxMs;
    return isHeard && this.#peer?.isOpen() ? "webrtc" : "websocket";
  }

  /** For how long either end has sent no packet of a session. */
  silenceMs(): number {
    return performance.now() - Math.min(this.#packetUpAtMs, this.#packetDownAtMs);
  }

  /** Keeps proxies and routers from dropping a WebSocket that WebRTC leaves idle. */
  keepAlive(): void {
    if (this.socket.bufferedAmount === 0) this.socket.ping();
  }

  close(reason: Reason): void {
    if (this.#state === "closed") return;
    this.#state = "closed";
    this.metrics.closed.inc({ reason });
    dismiss(this.socket, reason);
    this.#peer?.close();
    this.#upstream.close();
  }

  /** Counts a message of any kind. A flood ends the link, as dropping it would still cost the reading. */
  #admit(): boolean {
    if (!this.#allowance.allow()) this.close("flood");
    return this.#state === "open" || this.#state === "lingering";
  }

  #answer(offer: string): void {
    const misuse = this.close.bind(this, "bad_message");
    if (this.#peer) {
      misuse();
      return;
    }
    try {
      this.#peer = new WebrtcPeer(this.webrtc, cleanOffer(offer), {
        onAnswer: (sdp) => {
          tell(this.socket, { type: "answer", sdp });
        },
        onMessage: (message) => {
          if (!this.#admit()) return;
          this.#channelHeardAtMs = performance.now();
          this.#toServer(message);
        },
        onMisuse: misuse,
      });
    } catch {
      misuse();
    }
  }

  #toServer(datagram: Buffer): void {
    if (!this.filter.allow(datagram)) {
      this.metrics.dropped.inc({ reason: "junk" });
      return;
    }
    if (isPacket(datagram)) this.#packetUpAtMs = performance.now();
    this.#upstream.send(datagram);
    this.metrics.datagrams.inc({ to: "server" });
  }

  #toClient(datagram: Buffer): void {
    this.#hasServerAnswered = true;
    if (this.#state !== "open") return;
    if (isPacket(datagram)) {
      this.#packetDownAtMs = performance.now();
      // For its acknowledgement, or a track's download would look like a flood.
      this.#allowance.grant(1);
    }
    if (this.#send(datagram)) this.metrics.datagrams.inc({ to: "client" });
    else this.metrics.dropped.inc({ reason: "slow_client" });
  }

  #send(datagram: Buffer): boolean {
    if (this.#peer && this.transport() === "webrtc") return this.#peer.send(datagram, queuedBytesMax);
    if (this.socket.bufferedAmount >= queuedBytesMax) return false;
    this.socket.send(datagram);
    return true;
  }
}
