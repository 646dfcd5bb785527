import { once } from "node:events";
import { statSync } from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import type { AddressInfo, Socket } from "node:net";
import type { SecureContextOptions } from "node:tls";
import serveStatic from "serve-static";
import { type Endpoint, subscriberOf, type TrustedProxies } from "./address.js";
import { AddressLimit } from "./limits.js";
import type { Metrics } from "./metrics.js";
import type { Limits } from "./options.js";

const requestTimeMaxMs = 5000;
const stallMaxMs = 30_000;
/** Beside its links: for the site's files, and for links that are being refused. */
const spareConnectionsPerAddress = 48;
const spareConnections = 2048;
const addressConnectionsPerSecond = 20;

/** An HTTP server that waits for no slow client. */
export function createServer(tls?: SecureContextOptions): http.Server {
  const options = { requestTimeout: requestTimeMaxMs, connectionsCheckingInterval: 1000 };
  const server = tls
    ? https.createServer({ ...options, ...tls, handshakeTimeout: requestTimeMaxMs })
    : http.createServer(options);
  return server.setTimeout(stallMaxMs);
}

export async function listen(server: http.Server, { address, port }: Endpoint): Promise<Endpoint> {
  await once(server.listen(port, address), "listening");
  // From here on, an error is a connection that could not be accepted, as when descriptors run out.
  server.on("error", () => undefined);
  return server.address() as AddressInfo;
}

export async function stop(server: http.Server): Promise<void> {
  server.close().closeAllConnections();
  await once(server, "close");
}

/** Drops TCP connections beyond the limits, before they cost a TLS handshake. */
export function limitConnections(
  server: http.Server,
  limits: Limits,
  proxies: TrustedProxies,
  metrics: Metrics,
) {
  const countMax = limits.maxAddressLinks + spareConnectionsPerAddress;
  const addresses = new AddressLimit(countMax, addressConnectionsPerSecond, 2 * countMax);
  const sweeper = setInterval(addresses.sweep.bind(addresses), 1000).unref();
  server.once("close", () => {
    clearInterval(sweeper);
  });
  server.maxConnections = limits.maxLinks + spareConnections;
  server.on("drop", () => {
    metrics.refused.inc({ reason: "connections" });
  });
  server.on("connection", (socket: Socket) => {
    const ip = socket.remoteAddress ?? "";
    if (proxies.has(ip)) return;
    const release = addresses.take(subscriberOf(ip));
    if (typeof release === "string") {
      metrics.refused.inc({ reason: "address_connections" });
      socket.destroy();
    } else {
      socket.once("close", () => {
        release();
      });
    }
  });
}

export function reply(response: http.ServerResponse, status: number, text = http.STATUS_CODES[status]): void {
  response.writeHead(status, { "Content-Type": "text/plain; charset=utf-8" }).end(`${text ?? ""}\n`);
}

export function targetOf(request: http.IncomingMessage): { path: string; query: URLSearchParams } {
  const [path = "", query] = (request.url ?? "").split("?", 2);
  return { path, query: new URLSearchParams(query) };
}

/** Serves the folder's files, but no hidden one. Without a folder, nothing is found. */
export function siteHandler(folder: string | undefined): http.RequestListener {
  if (folder === undefined) {
    return (_request, response) => {
      reply(response, 404);
    };
  }
  if (!statSync(folder).isDirectory()) throw new Error(`'${folder}' is not a folder`);
  const serve = serveStatic(folder);
  return (request, response) => {
    response.setHeader("X-Content-Type-Options", "nosniff");
    serve(request, response, (error) => {
      if (response.headersSent) response.destroy();
      else reply(response, error ? 500 : 404);
    });
  };
}
