import { lookup } from "node:dns/promises";
import type { IncomingMessage } from "node:http";
import { BlockList, isIP, isIPv6, SocketAddress } from "node:net";

export interface Endpoint {
  /** An IP address. */
  address: string;
  port: number;
}

/** Looks up `HOST:PORT`. As on the server, an IPv6 address goes in brackets. */
export async function resolveEndpoint(text: string): Promise<Endpoint> {
  const [, bracketed, plain, port] = /^(?:\[(.+)\]|([^:[\]]+)):(\d+)$/.exec(text) ?? [];
  const host = bracketed ?? plain;
  if (host === undefined || Number(port) > 65535) {
    throw new Error(`'${text}' is not HOST:PORT, such as 127.0.0.1:7777 or [::1]:7777`);
  }
  // IPv4 first, since `localhost` has both, and a server listens on 127.0.0.1 unless told otherwise.
  const { address } = await lookup(host, { order: "ipv4first" });
  return { address, port: Number(port) };
}

export function endpointText({ address, port }: Endpoint): string {
  return isIPv6(address) ? `[${address}]:${port}` : `${address}:${port}`;
}

/** By name. One that was given none is known by its `HOST:PORT`. */
export async function resolveServers(texts: readonly string[]): Promise<Map<string, Endpoint>> {
  if (texts.length === 0) throw new Error("give at least one, as HOST:PORT or NAME=HOST:PORT");
  const servers = new Map<string, Endpoint>();
  for (const text of texts) {
    const equals = text.indexOf("=");
    const name = equals > 0 ? text.slice(0, equals) : text;
    const server = await resolveEndpoint(equals > 0 ? text.slice(equals + 1) : text);
    if (server.port === 0) throw new Error(`'${text}' needs the server's real port`);
    if (servers.has(name)) throw new Error(`'${name}' is given twice`);
    servers.set(name, server);
  }
  return servers;
}

/** What one subscriber is taken to control, as on the server: an IPv4 address or an IPv6 /64. */
export function subscriberOf(ip: string): string {
  if (!isIPv6(ip)) return ip;
  // Node rejects a long address that has a zone.
  const { address } = new SocketAddress({ address: ip.replace(/%.*/, ""), family: "ipv6" });
  const mapped = /^::ffff:(\d+\.[\d.]+)$/.exec(address)?.[1];
  if (mapped) return mapped;
  const [head = [], tail = []] = address.split("::").map((half) => half.split(":").filter(Boolean));
  const zeros = Array<string>(8 - head.length - tail.length).fill("0");
  return `${[...head, ...zeros, ...tail].slice(0, 4).join(":")}::/64`;
}

export class TrustedProxies {
  readonly #subnets = new BlockList();

  /** Each is an IP address, or a subnet such as `10.0.0.0/8`. */
  constructor(texts: readonly string[]) {
    for (const text of texts) {
      const [, ip = "", bits] = /^([^/]+)(?:\/(\d+))?$/.exec(text) ?? [];
      if (!isIP(ip)) throw new Error(`'${text}' is not an IP address, or a subnet such as 10.0.0.0/8`);
      if (bits === undefined) this.#subnets.addAddress(ip, familyOf(ip));
      else this.#subnets.addSubnet(ip, Number(bits), familyOf(ip));
    }
  }

  has(ip: string): boolean {
    return this.#subnets.check(ip, familyOf(ip));
  }

  /** Each proxy appends its caller, so what stands before the last stranger may be forged. */
  clientOf(request: IncomingMessage): string {
    const hops = String(request.headers["x-forwarded-for"] ?? "").split(",");
    let client = request.socket.remoteAddress ?? "";
    while (this.has(client)) {
      const caller = hops.pop()?.trim() ?? "";
      if (!isIP(caller)) break;
      client = caller;
    }
    return client;
  }
}

function familyOf(ip: string): "ipv4" | "ipv6" {
  return isIPv6(ip) ? "ipv6" : "ipv4";
}
