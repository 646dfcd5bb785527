import type { WebSocket } from "ws";
import type { Endpoint } from "./address.js";
import { AddressLimit, RateLimit } from "./limits.js";
import type { Metrics } from "./metrics.js";
import type { Limits } from "./options.js";
import type { Reason } from "./reasons.js";
import { Relay } from "./relay.js";
import type { WebrtcPort } from "./webrtc.js";

const keepAliveMs = 15_000;

/** All the links, and who may have another. */
export class Relays {
  isDraining = false;
  readonly #relays = new Set<Relay>();
  readonly #addresses: AddressLimit;
  readonly #rate: RateLimit;
  readonly #timers = [
    setInterval(this.#sweep.bind(this), 1000),
    setInterval(() => {
      for (const relay of this.#relays) relay.keepAlive();
    }, keepAliveMs),
  ];

  constructor(
    private readonly limits: Limits,
    private readonly webrtc: WebrtcPort,
    private readonly metrics: Metrics,
  ) {
    this.#addresses = new AddressLimit(limits.maxAddressLinks, 1, limits.maxAddressBurst);
    this.#rate = new RateLimit(limits.maxLinkRate, 2 * limits.maxLinkRate);
  }

  /** Why nobody can have a link just now. */
  unavailable(): Reason | undefined {
    if (this.isDraining) return "draining";
    return this.#relays.size >= this.limits.maxLinks ? "full" : undefined;
  }

  /** Returns a refusal, or else takes the socket over. */
  open(socket: WebSocket, subscriber: string, server: Endpoint): Reason | undefined {
    const unavailable = this.unavailable();
    if (unavailable) return unavailable;
    // An address that is over its own limit must not use up the total.
    const release = this.#addresses.take(subscriber);
    if (typeof release === "string") return `address_${release}`;
    if (!this.#rate.allow()) {
      release();
      return "link_rate";
    }
    const relay = new Relay(socket, server, this.webrtc, this.metrics);
    this.#relays.add(relay);
    this.metrics.opened.inc();
    void relay.ended.then(() => {
      this.#relays.delete(relay);
      // A room that it opened outlives it for a while.
      release(relay.filter.hasConnected() ? this.limits.holdTime * 1000 : 0);
    });
    return undefined;
  }

  count(transport: ReturnType<Relay["transport"]>): number {
    return [...this.#relays].filter((relay) => relay.transport() === transport).length;
  }

  /** Takes no more links, and resolves once the last has ended. */
  async drain(): Promise<void> {
    this.isDraining = true;
    await Promise.all([...this.#relays].map((relay) => relay.ended));
  }

  async close(): Promise<void> {
    this.#timers.forEach(clearInterval);
    for (const relay of this.#relays) relay.close("shutting_down");
    await this.drain();
  }

  #sweep(): void {
    this.#addresses.sweep();
    for (const relay of this.#relays) {
      if (relay.silenceMs() > this.limits.silenceTime * 1000) relay.close("silent");
    }
  }
}
