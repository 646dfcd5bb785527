import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import puppeteer from "puppeteer-core";

/** The address that isolate.sh adds. Firefox's WebRTC reaches a gateway there, and not on loopback. */
export const isolatedAddress = process.env.KARTSTEP_ISOLATED_ADDRESS;

/** Headless "chromium" or "firefox", until the test `t` ends. The viewport is tiny, as WebGL runs in software. */
export async function launchBrowser(t, name = "chromium", { args = [], ...options } = {}) {
  if (!isolatedAddress) throw new Error("run tests that need a browser under tests/support/isolate.sh");
  const browser = await puppeteer.launch({
    ...(name === "firefox"
      ? { browser: "firefox", executablePath: "/usr/bin/firefox-esr", args }
      : {
          executablePath: "/usr/bin/chromium",
          args: ["--no-sandbox", "--enable-unsafe-swiftshader", ...args],
        }),
    defaultViewport: { width: 320, height: 240 },
    timeout: 120_000,
    ...options,
  });
  t.after(() => browser.close());
  return browser;
}

/** A new tab at `url`. Its `errors` collects what the page throws and does not catch. */
export async function openPage(browser, url) {
  const page = Object.assign(await browser.newPage(), { errors: [] });
  page.setDefaultTimeout(90_000);
  page.on("pageerror", (error) => page.errors.push(error));
  await page.goto(url);
  return page;
}

const contentTypes = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** A plain static host for a folder, and for `files` such as `{ "/index.html": text }`. It gives its URL. */
export async function serveFolder(t, folder, files = {}) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    const body = files[path] ?? (await readFile(join(folder, path)).catch(() => undefined));
    const type = contentTypes[extname(path)] ?? "application/octet-stream";
    response.writeHead(body === undefined ? 404 : 200, { "content-type": type }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}
