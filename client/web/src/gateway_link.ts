import type { Link } from "./link.js";

const openTimeMaxMs = 10_000;
/** How long "auto" waits for WebRTC before it starts on the WebSocket. */
const webrtcPatienceMs = 1500;
/** A server answers, or shows a sign of life, four times as often as this. */
const silenceMaxMs = 1000;
/** A closed peer connection drops what it has not yet sent. */
const lingerMs = 250;
/** Beyond this, datagrams are dropped: a late one is worth nothing. */
const queuedBytesMax = 16 * 1024;

export interface LinkOptions {
  /** One of the gateway's names for its servers. Without it, the first. */
  server?: string | undefined;
  /** "auto" uses WebRTC whenever it works, and the WebSocket otherwise. */
  transport?: "auto" | "webrtc" | "websocket" | undefined;
  /** Gives up opening. It does nothing to a link that is open. */
  signal?: AbortSignal | undefined;
}

/** A text message from the gateway. The only text that goes the other way is an offer. */
export type GatewayMessage =
  { type: "ready" } | { type: "answer"; sdp: string } | { type: "closed"; reason: string };

/**
 * Opens a link for one session, through the gateway at `gatewayUrl`, which may be relative to the page.
 * It rejects with a message that a player can read.
 */
export async function openLink(gatewayUrl: string | URL, options: LinkOptions = {}): Promise<Link> {
  const { server, transport = "auto", signal } = options;
  if (!["auto", "webrtc", "websocket"].includes(transport)) {
    throw new TypeError(`The transport must be "auto", "webrtc" or "websocket", not "${transport}".`);
  }
  const url = socketUrl(gatewayUrl, server);
  // Node has none of its own before version 22.
  const Socket =
    "WebSocket" in globalThis ? WebSocket : ((await import("ws")).default as unknown as typeof WebSocket);
  signal?.throwIfAborted();
  const hasWebrtc = "RTCPeerConnection" in globalThis;
  if (transport === "webrtc" && !hasWebrtc) throw new Error("WebRTC is turned off or missing here.");

  const link = new GatewayLink(new Socket(url), transport === "auto" && !hasWebrtc ? "websocket" : transport);
  await link.opened(signal);
  return link;
}

function socketUrl(gatewayUrl: string | URL, server: string | undefined): URL {
  const page = "location" in globalThis ? location : undefined;
  const url = URL.canParse(gatewayUrl, page?.href) ? new URL(gatewayUrl, page?.href) : undefined;
  if (!url || !/^(http|ws)s?:$/.test(url.protocol)) {
    throw new Error(
      `"${String(gatewayUrl)}" is not a gateway's address, which starts with https:// or http://.`,
    );
  }
  url.protocol = url.protocol.replace("http", "ws");
  url.pathname = url.pathname.replace(/\/?$/, "/link");
  url.search = server === undefined ? "" : new URLSearchParams({ server }).toString();
  url.hash = "";
  return url;
}

/** The WebSocket lasts as long as the link. It carries the offer, and datagrams while the channel cannot. */
class GatewayLink implements Link {
  kind: "webrtc" | "websocket" = "websocket";
  onDatagram: Link["onDatagram"];
  #onLost: Link["onLost"];
  #lostBecause: string | undefined;
  #isClosed = false;
  #isReady = false;
  #onUsable: (() => void) | undefined;
  #peer: RTCPeerConnection | undefined;
  #channel: RTCDataChannel | undefined;
  /** When the first datagram went into the channel since one last came out. */
  #unansweredSinceMs: number | undefined;
  readonly #socket: WebSocket;
  readonly #transport: LinkOptions["transport"];

  constructor(socket: WebSocket, transport: LinkOptions["transport"]) {
    this.#socket = socket;
    this.#transport = transport;
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
      if (typeof data === "string") this.#handleText(data);
      else this.#receive("websocket", data);
    };
    socket.onerror = socket.onclose = () => {
      this.#lose(
        this.#isReady
          ? "The connection to the gateway was lost."
          : `The gateway at ${new URL(socket.url).host} cannot be reached.`,
      );
    };
  }

  get onLost(): Link["onLost"] {
    return this.#onLost;
  }

  /** A loss before there was a listener is told to the first. */
  set onLost(listener: Link["onLost"]) {
    this.#onLost = listener;
    if (this.#lostBecause !== undefined) queueMicrotask(this.#reportLoss.bind(this));
  }

  async opened(signal: AbortSignal | undefined): Promise<void> {
    const timer = setTimeout(() => {
      this.#lose(
        this.#isReady
          ? "WebRTC did not connect. This network may block UDP."
          : "The gateway did not answer in 10 seconds.",
      );
    }, openTimeMaxMs);
    const abort = this.#lose.bind(this, "Cancelled.");
    signal?.addEventListener("abort", abort);
    try {
      await new Promise<void>((resolve, reject) => {
        this.#onUsable = resolve;
        this.#onLost = (reason) => {
          reject(signal?.aborted ? (signal.reason as Error) : new Error(reason));
        };
      });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      this.#onLost = undefined;
    }
  }

  send(datagram: Uint8Array): void {
    if (this.#isClosed) return;
    const bytes = datagram as Uint8Array<ArrayBuffer>;
    if (this.#channel?.readyState === "open") {
      if (this.#channel.bufferedAmount < queuedBytesMax) this.#channel.send(bytes);
      this.#unansweredSinceMs ??= performance.now();
      // A silent channel still gets a copy, so that it is taken up again once it works.
      if (performance.now() - this.#unansweredSinceMs < silenceMaxMs) return;
    }
    if (this.#transport !== "webrtc" && this.#socket.bufferedAmount < queuedBytesMax)
      this.#socket.send(bytes);
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#socket.close();
    const peer = this.#peer;
    if (peer) setTimeout(peer.close.bind(peer), lingerMs);
  }

  #handleText(text: string): void {
    if (this.#isClosed) return;
    let message: GatewayMessage | undefined;
    try {
      message = JSON.parse(text) as GatewayMessage | undefined;
    } catch {
      this.#lose("What answered at the gateway's address is not a gateway.");
    }
    if (message?.type === "ready") {
      this.#isReady = true;
      if (this.#transport === "websocket") this.#onUsable?.();
      else this.#offer().catch(this.#doWithoutWebrtc.bind(this));
    } else if (message?.type === "answer") {
      this.#peer?.setRemoteDescription(message).catch(this.#doWithoutWebrtc.bind(this));
    } else if (message?.type === "closed") {
      this.#lose(message.reason);
    }
  }

  async #offer(): Promise<void> {
    if (this.#transport === "auto") setTimeout(() => this.#onUsable?.(), webrtcPatienceMs);
    const peer = (this.#peer = new RTCPeerConnection({ iceServers: [] }));
    const channel = (this.#channel = peer.createDataChannel("race", {
      negotiated: true,
      id: 0,
      ordered: false,
      maxRetransmits: 0,
    }));
    channel.binaryType = "arraybuffer";
    channel.onopen = () => {
      this.kind = "webrtc";
      this.#onUsable?.();
    };
    channel.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      this.#unansweredSinceMs = undefined;
      this.#receive("webrtc", data);
    };
    // The gateway's reason for closing, if it has one, comes by the WebSocket and may be a little later.
    channel.onclose = () => setTimeout(this.#doWithoutWebrtc.bind(this), lingerMs);
    // The gateway takes no candidates, so there are none to wait for.
    const offer = await peer.createOffer();
    await peer.setLocalDescription(offer);
    if (!this.#isClosed) this.#socket.send(offer.sdp ?? "");
  }

  #doWithoutWebrtc(): void {
    if (this.#transport === "webrtc") {
      this.#lose("The WebRTC connection failed. This network may block UDP.");
    } else {
      this.kind = "websocket";
      this.#onUsable?.();
    }
  }

  #receive(kind: typeof this.kind, data: ArrayBuffer): void {
    if (this.#isClosed) return;
    this.kind = kind;
    this.onDatagram?.(new Uint8Array(data));
  }

  #lose(reason: string): void {
    if (this.#isClosed) return;
    this.close();
    this.#lostBecause = reason;
    this.#reportLoss();
  }

  #reportLoss(): void {
    const reason = this.#lostBecause;
    if (reason === undefined || !this.#onLost) return;
    this.#lostBecause = undefined;
    this.#onLost(reason);
  }
}
