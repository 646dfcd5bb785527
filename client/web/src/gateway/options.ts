/** Each limit's default and meaning. All are whole numbers. */
export const limitOptions = {
  maxLinks: { usual: 256, min: 1, help: "Links at once" },
  maxLinkRate: { usual: 50, min: 1, help: "New links a second in all, and twice that at once" },
  maxAddressLinks: { usual: 16, min: 1, help: "Links of one IPv4 address or IPv6 /64, open or held" },
  maxAddressBurst: { usual: 10, min: 1, help: "New links at once from one address; then one a second" },
  holdTime: { usual: 75, min: 0, help: "Seconds that a closed link still counts against its address" },
  silenceTime: { usual: 20, min: 1, help: "Seconds that a link lasts without a session's packets" },
  drainTime: { usual: 600, min: 0, help: "Seconds that links get after SIGTERM" },
} as const;

/** Its seconds still fit a timer. */
const limitMax = 1_000_000;

export type Limits = Record<keyof typeof limitOptions, number>;

/** docs/gateway.md describes each, as the flag of the same name. */
export interface GatewayOptions extends Partial<Limits> {
  /** Each is `HOST:PORT` or `NAME=HOST:PORT`. A link that names none goes to the first. */
  servers: readonly string[];
  /** `HOST:PORT` for HTTP and WebSockets; 127.0.0.1:8080 by default. Port 0 takes any that is free. */
  listen?: string | undefined;
  /** `HOST:PORT` for WebRTC's UDP; as `listen` by default. */
  webrtc?: string | undefined;
  /** The IP addresses at which players reach that UDP port, if they are not the machine's own. */
  advertise?: readonly string[] | undefined;
  /** A folder of static files to serve. */
  site?: string | undefined;
  /** Other sites whose pages may open links, such as `https://example.com`, or `*`. */
  origins?: readonly string[] | undefined;
  /** Addresses or subnets whose `X-Forwarded-For` is believed. */
  trustProxies?: readonly string[] | undefined;
  /** The paths of a PEM certificate chain and its key. */
  tlsCert?: string | undefined;
  tlsKey?: string | undefined;
  /** `HOST:PORT` for `/metrics`. */
  metrics?: string | undefined;
}

/** The gateway cannot start because of the option `key`. */
export class OptionError extends Error {
  constructor(
    readonly key: keyof GatewayOptions,
    readonly problem: string,
  ) {
    super(`${key}: ${problem}`);
  }
}

/** Runs `use`, and blames the option for what it throws. */
export async function withOption<T>(key: keyof GatewayOptions, use: () => T | Promise<T>): Promise<T> {
  try {
    return await use();
  } catch (error) {
    throw new OptionError(key, (error as Error).message);
  }
}

export function limitsOf(options: GatewayOptions): Limits {
  const entries = Object.entries(limitOptions).map(([name, { usual, min }]) => {
    const key = name as keyof Limits;
    const value = options[key] ?? usual;
    if (!Number.isInteger(value) || value < min || value > limitMax) {
      throw new OptionError(key, `must be a whole number from ${min} to ${limitMax}`);
    }
    return [key, value];
  });
  return Object.fromEntries(entries) as Limits;
}
