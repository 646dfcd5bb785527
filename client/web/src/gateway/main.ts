#!/usr/bin/env node
import { parseArgs } from "node:util";
import { type Gateway, type GatewayOptions, OptionError, startGateway } from "./index.js";
import { limitOptions } from "./options.js";

interface Flag {
  name: string;
  key: keyof GatewayOptions;
  /** What follows it; "N" is a number. */
  value: string;
  help: string;
  multiple?: boolean;
}

const flag = (name: string, key: Flag["key"], value: string, help: string): Flag => ({
  name,
  key,
  value,
  help,
});
const repeatable = (single: Flag): Flag => ({
  ...single,
  multiple: true,
  help: `${single.help}; repeatable`,
});

const flags = [
  repeatable(flag("server", "servers", "[NAME=]HOST:PORT", "A game server; the first is the default")),
  flag("listen", "listen", "HOST:PORT", "For HTTP and WebSockets (127.0.0.1:8080); port 0 takes any"),
  flag("webrtc", "webrtc", "HOST:PORT", "For WebRTC's UDP (as --listen)"),
  repeatable(flag("advertise", "advertise", "IP", "Where players reach that UDP port, if behind NAT")),
  flag("site", "site", "FOLDER", "Serve these static files too"),
  repeatable(flag("origin", "origins", "URL", "Another site whose pages may connect, or *")),
  repeatable(flag("trust-proxy", "trustProxies", "IP[/BITS]", "Believe its X-Forwarded-For")),
  flag("tls-cert", "tlsCert", "FILE", "A PEM certificate chain"),
  flag("tls-key", "tlsKey", "FILE", "Its PEM key"),
  flag("metrics", "metrics", "HOST:PORT", "Serve /metrics for Prometheus here"),
  ...Object.entries(limitOptions).map(([key, { usual, help }]) =>
    flag(key.replace(/[A-Z]/g, "-$&").toLowerCase(), key as Flag["key"], "N", `${help} (${usual})`),
  ),
];

const helpLine = (usage: string, help: string) => `  ${usage.padEnd(28)}${help}`;
const helpText = [
  "Usage: kartstep-gateway --server HOST:PORT [OPTIONS]",
  "",
  "Carries browsers' encrypted datagrams to Kartstep servers, by WebRTC or a WebSocket.",
  "SIGTERM drains; SIGINT or a second SIGTERM stops.",
  "",
  ...flags.map(({ name, value, help }) => helpLine(`--${name} ${value}`, help)),
  helpLine("--json", "Print the addresses as a line of JSON"),
  helpLine("-h, --help", "Print this"),
].join("\n");

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: {
      ...Object.fromEntries(
        flags.map(({ name, multiple = false }) => [name, { type: "string", multiple } as const]),
      ),
      json: { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) {
    console.log(helpText);
    return;
  }
  const options: Record<string, unknown> = { servers: [] };
  for (const { name, key, value } of flags) {
    const given = (values as Record<string, unknown>)[name];
    if (given !== undefined) options[key] = value === "N" ? Number(given === "" ? NaN : given) : given;
  }
  const gateway = await startGateway(options as unknown as GatewayOptions);
  stopOnSignals(gateway);
  const { url, webrtc, metricsUrl } = gateway;
  console.log(
    values.json
      ? JSON.stringify({ url, webrtc, metrics_url: metricsUrl })
      : `The gateway is at ${url}, with WebRTC on UDP ${webrtc}${metricsUrl ? ` and metrics at ${metricsUrl}` : ""}`,
  );
}

function stopOnSignals(gateway: Gateway): void {
  // A wrapper such as npx passes on the signal that its whole group has had already.
  const echoMs = 100;
  let drainingSinceMs: number | undefined;
  const stop = () => void gateway.close();
  process.on("SIGINT", stop);
  process.on("SIGTERM", () => {
    if (drainingSinceMs === undefined) {
      drainingSinceMs = performance.now();
      void gateway.drain();
    } else if (performance.now() - drainingSinceMs > echoMs) {
      stop();
    }
  });
}

try {
  await main();
} catch (error) {
  const blamed = error instanceof OptionError && flags.find(({ key }) => key === error.key);
  console.error(
    `kartstep-gateway: ${blamed ? `--${blamed.name}: ${error.problem}` : (error as Error).message}`,
  );
  process.exitCode = 2;
}
