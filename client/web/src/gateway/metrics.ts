import { Counter, Gauge, Registry } from "prom-client";

export class Metrics {
  readonly registry = new Registry();
  readonly links = this.#gauge("links", "Links now, by how their datagrams travel", "transport");
  readonly draining = this.#gauge("draining", "1 while the gateway drains");
  readonly opened = this.#counter("links_opened_total", "Links so far");
  readonly closed = this.#counter("links_closed_total", "Links that have ended", "reason");
  readonly refused = this.#counter("refused_total", "Links and TCP connections turned away", "reason");
  readonly datagrams = this.#counter("datagrams_total", "Datagrams passed on", "to");
  readonly dropped = this.#counter("datagrams_dropped_total", "Datagrams not passed on", "reason");

  #gauge(name: string, help: string, ...labelNames: string[]): Gauge {
    return new Gauge({ name: `kartstep_gateway_${name}`, help, labelNames, registers: [this.registry] });
  }

  #counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name: `kartstep_gateway_${name}`, help, labelNames, registers: [this.registry] });
  }
}
