import { readFile } from "node:fs/promises";
import type { Server } from "node:http";
import { isIP } from "node:net";
import { createSecureContext, type SecureContextOptions } from "node:tls";
import { collectDefaultMetrics } from "prom-client";
import { type ServerOptions, WebSocketServer } from "ws";
import { endpointText, resolveEndpoint, resolveServers, subscriberOf, TrustedProxies } from "./address.js";
import { createServer, limitConnections, listen, reply, siteHandler, stop, targetOf } from "./http.js";
import { Metrics } from "./metrics.js";
import { type GatewayOptions, limitsOf, OptionError, withOption } from "./options.js";
import { AllowedOrigins } from "./origins.js";
import { dismiss } from "./reasons.js";
import { Relays } from "./relays.js";
import { WebrtcPort } from "./webrtc.js";

export { type GatewayOptions, OptionError } from "./options.js";

export interface Gateway {
  /** For `openLink`, and where the site is. */
  readonly url: string;
  /** The `HOST:PORT` of WebRTC's UDP. */
  readonly webrtc: string;
  readonly metricsUrl: string | undefined;
  /** Refuses new links, waits for the others to end or for `drainTime`, and closes. */
  drain(): Promise<void>;
  /** Ends every link, and tells its player. */
  close(): Promise<void>;
}

const socketOptions: ServerOptions & { closeTimeout: number } = {
  noServer: true,
  clientTracking: false,
  // An offer is the longest message.
  maxPayload: 8192,
  maxFragments: 16,
  closeTimeout: 1000,
  // A pong for each ping would queue without end for a client that does not read.
  autoPong: false,
};

/** Rejects with an `OptionError`. */
export async function startGateway(options: GatewayOptions): Promise<Gateway> {
  const limits = limitsOf(options);
  const servers = await withOption("servers", () => resolveServers(options.servers));
  const tls = await readTls(options);
  const origins = await withOption("origins", () => new AllowedOrigins(options.origins ?? [], !!tls));
  const proxies = await withOption("trustProxies", () => new TrustedProxies(options.trustProxies ?? []));
  const serveSite = await withOption("site", () => siteHandler(options.site));
  const advertised = options.advertise ?? [];
  for (const ip of advertised) {
    if (!isIP(ip)) throw new OptionError("advertise", `'${ip}' is not an IP address`);
  }

  /** What has been started, and how to end it. */
  const closers: (() => Promise<void>)[] = [];
  let closed: Promise<void> | undefined;
  const close = () => (closed ??= Promise.all(closers.map((closer) => closer())).then(() => undefined));
  const listenAt = async (key: "listen" | "metrics", server: Server, text: string) => {
    const endpoint = await withOption(key, async () => listen(server, await resolveEndpoint(text)));
    closers.push(() => stop(server));
    return endpoint;
  };

  try {
    const metrics = new Metrics();
    const server = createServer(tls);
    limitConnections(server, limits, proxies, metrics);
    const listenText = options.listen ?? "127.0.0.1:8080";
    const webrtc = await withOption(options.webrtc === undefined ? "listen" : "webrtc", async () =>
      WebrtcPort.open(await resolveEndpoint(options.webrtc ?? listenText), advertised),
    );
    const relays = new Relays(limits, webrtc, metrics);
    closers.push(() => relays.close().then(webrtc.close.bind(webrtc)));

    server.on("request", (request, response) => {
      const { path } = targetOf(request);
      const unready = path === "/readyz" ? relays.unavailable() : undefined;
      if (unready) reply(response, 503, unready);
      else if (path === "/healthz" || path === "/readyz") reply(response, 200);
      else serveSite(request, response);
    });

    const sockets = new WebSocketServer({ ...socketOptions, path: "/link" });
    const [firstServer] = servers.values();
    server.on("upgrade", (request, connection, head) => {
      sockets.handleUpgrade(request, connection, head, (socket) => {
        // The library closes a socket that breaks the protocol.
        socket.on("error", () => undefined);
        const name = targetOf(request).query.get("server");
        const target = name === null ? firstServer : servers.get(name);
        const reason = !origins.allow(request.headers)
          ? "origin"
          : target
            ? relays.open(socket, subscriberOf(proxies.clientOf(request)), target)
            : "no_such_server";
        if (!reason) return;
        metrics.refused.inc({ reason });
        dismiss(socket, reason);
      });
    });

    const listening = await listenAt("listen", server, listenText);
    const metricsAt =
      options.metrics === undefined
        ? undefined
        : await listenAt("metrics", metricsServer(metrics, relays), options.metrics);

    return {
      url: `${tls ? "https" : "http"}://${endpointText(listening)}`,
      webrtc: endpointText(webrtc.endpoint),
      metricsUrl: metricsAt && `http://${endpointText(metricsAt)}/metrics`,
      async drain() {
        const timer = setTimeout(() => void close(), limits.drainTime * 1000);
        await relays.drain();
        clearTimeout(timer);
        await close();
      },
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

async function readTls({ tlsCert, tlsKey }: GatewayOptions): Promise<SecureContextOptions | undefined> {
  if (tlsCert === undefined && tlsKey === undefined) return undefined;
  if (tlsCert === undefined) throw new OptionError("tlsCert", "a key needs its certificate");
  if (tlsKey === undefined) throw new OptionError("tlsKey", "a certificate needs its key");
  const cert = await withOption("tlsCert", () => readFile(tlsCert));
  const key = await withOption("tlsKey", () => readFile(tlsKey));
  await withOption("tlsCert", () => createSecureContext({ cert }));
  await withOption("tlsKey", () => createSecureContext({ cert, key }));
  return { cert, key };
}

function metricsServer(metrics: Metrics, relays: Relays): Server {
  const { registry } = metrics;
  collectDefaultMetrics({ register: registry });
  return createServer().on("request", (request, response) => {
    if (targetOf(request).path !== "/metrics") {
      reply(response, 404);
      return;
    }
    for (const transport of ["webrtc", "websocket"] as const) {
      metrics.links.set({ transport }, relays.count(transport));
    }
    metrics.draining.set(Number(relays.isDraining));
    registry.metrics().then(
      (text) => response.writeHead(200, { "Content-Type": registry.contentType }).end(text),
      () => response.destroy(),
    );
  });
}
