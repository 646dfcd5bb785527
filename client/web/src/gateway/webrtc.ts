import { createSocket } from "node:dgram";
import { once } from "node:events";
import { isIPv6 } from "node:net";
import { type DataChannel, IceUdpMuxListener, PeerConnection } from "node-datachannel";
import type { Endpoint } from "./address.js";
import { datagramBytesMax } from "./session_filter.js";

const openTimeMaxMs = 10_000;

/** The one UDP port that all peers share. */
export class WebrtcPort {
  /** It keeps the port bound while there is no peer. */
  readonly #listener: IceUdpMuxListener;

  private constructor(
    readonly endpoint: Endpoint,
    readonly advertised: readonly string[],
  ) {
    this.#listener = new IceUdpMuxListener(endpoint.port, endpoint.address);
  }

  static async open({ address, port }: Endpoint, advertised: readonly string[]): Promise<WebrtcPort> {
    // The library neither picks a free port nor says why it cannot have one.
    const probe = createSocket(isIPv6(address) ? "udp6" : "udp4");
    let bound: Endpoint;
    try {
      await once(probe.bind(port, address), "listening");
      bound = probe.address();
    } finally {
      await once(probe.close(), "close");
    }
    return new WebrtcPort(bound, advertised);
  }

  close(): void {
    this.#listener.stop();
  }
}

export interface PeerEvents {
  onAnswer(sdp: string): void;
  onMessage(message: Buffer): void;
  /** It sent text, or opened a channel of its own. */
  onMisuse(): void;
}

/** One client's unreliable data channel. */
export class WebrtcPeer {
  readonly #peer: PeerConnection;
  readonly #channel: DataChannel;
  readonly #openTimer = setTimeout(this.close.bind(this), openTimeMaxMs);

  /** `offer` comes from `cleanOffer`. */
  constructor(port: WebrtcPort, offer: string, events: PeerEvents) {
    const peer = (this.#peer = new PeerConnection("player", {
      iceServers: [],
      bindAddress: port.endpoint.address,
      enableIceUdpMux: true,
      portRangeBegin: port.endpoint.port,
      portRangeEnd: port.endpoint.port,
      disableAutoNegotiation: true,
      maxMessageSize: datagramBytesMax,
    }));
    const channel = (this.#channel = peer.createDataChannel("race", {
      negotiated: true,
      id: 0,
      unordered: true,
      maxRetransmits: 0,
    }));
    // The library frees a peer or a channel only if it has these listeners.
    peer.onStateChange((state) => {
      if (state === "failed") this.close();
    });
    channel.onClosed(this.close.bind(this));
    peer.onDataChannel((extra) => {
      extra.onClosed(extra.close.bind(extra));
      extra.close();
      events.onMisuse();
    });
    peer.onGatheringStateChange((state) => {
      const answer = state === "complete" ? peer.localDescription() : null;
      if (answer) events.onAnswer(withAdvertised(answer.sdp, port));
    });
    channel.onOpen(() => {
      clearTimeout(this.#openTimer);
    });
    channel.onMessage((message) => {
      if (Buffer.isBuffer(message)) events.onMessage(message);
      else events.onMisuse();
    });
    try {
      peer.setRemoteDescription(offer, "offer");
      peer.setLocalDescription("answer");
    } catch (error) {
      this.close();
      throw error;
    }
  }

  isOpen(): boolean {
    return this.#channel.isOpen();
  }

  /** Whether it went out, or is queued behind fewer than `queuedBytesMax`. */
  send(datagram: Buffer, queuedBytesMax: number): boolean {
    if (this.#channel.bufferedAmount() >= queuedBytesMax) return false;
    try {
      this.#channel.sendMessageBinary(datagram);
      return true;
    } catch {
      // Another thread may close the channel at any moment.
      return false;
    }
  }

  close(): void {
    clearTimeout(this.#openTimer);
    this.#channel.close();
    this.#peer.close();
  }
}

/**
 * A new offer with only the credentials of the client's, so that no candidate, address or media line of a
 * stranger's reaches the library. It learns a peer's address from the checks that the peer sends.
 */
export function cleanOffer(sdp: string): string {
  const attributes = [
    /^a=mid:[\w-]{1,32}$/m,
    /^a=ice-ufrag:[A-Za-z0-9+/]{4,256}$/m,
    /^a=ice-pwd:[A-Za-z0-9+/]{22,256}$/m,
    /^a=fingerprint:sha-256 [0-9A-Fa-f]{2}(?::[0-9A-Fa-f]{2}){31}$/m,
  ].map((pattern) => {
    const line = pattern.exec(sdp)?.[0];
    if (line === undefined) throw new Error("it is not an offer");
    return line;
  });
  return [
    "v=0",
    "o=- 0 0 IN IP4 0.0.0.0",
    "s=-",
    "t=0 0",
    "m=application 9 UDP/DTLS/SCTP webrtc-datachannel",
    ...attributes,
    "a=setup:actpass",
    "a=sctp-port:5000",
    "",
  ].join("\r\n");
}

function withAdvertised(answer: string, { endpoint, advertised }: WebrtcPort): string {
  if (advertised.length === 0) return answer;
  const hostPriority = 2_130_706_431;
  const candidates = advertised.map(
    (ip, index) =>
      `a=candidate:${index + 1} 1 UDP ${hostPriority - 256 * index} ${ip} ${endpoint.port} typ host\r\n`,
  );
  return answer
    .replace(/^c=.*/m, "c=IN IP4 0.0.0.0")
    .replace(/(?:^a=candidate:.*\r\n)+/m, "")
    .replace("a=end-of-candidates", `${candidates.join("")}$&`);
}
