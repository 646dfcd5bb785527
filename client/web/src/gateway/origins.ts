import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";

/** Which pages may open links. */
export class AllowedOrigins {
  readonly #origins: Set<string>;

  constructor(
    texts: readonly string[],
    private readonly hasTls: boolean,
  ) {
    this.#origins = new Set(texts.map((text) => (text === "*" ? text : originOf(text))));
  }

  allow({ origin, host }: IncomingHttpHeaders): boolean {
    // A browser always names the page; any other program could claim what it liked.
    if (origin === undefined || this.#origins.has("*") || this.#origins.has(origin)) return true;
    if (origin !== `${this.hasTls ? "https" : "http"}://${host ?? ""}` || !URL.canParse(origin)) return false;
    // Without a certificate, a stranger can point a name of its own at this machine.
    const { hostname } = new URL(origin);
    return this.hasTls || hostname === "localhost" || hostname.startsWith("[") || isIP(hostname) !== 0;
  }
}

function originOf(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || url.href !== `${url.origin}/` || url.host.includes("*")) {
    throw new Error(`'${text}' is not an origin such as https://example.com, with no path or wildcard`);
  }
  return url.origin;
}
