// The native command, and other programs that a test starts. `t` is node:test's context: whatever is made for it
// is gone when it ends.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

export const packageFolder = join(import.meta.dirname, "../..");
export const checkout = join(packageFolder, "../..");
export const kartstepCommand = process.env.KARTSTEP_COMMAND ?? join(checkout, "build/bin/kartstep");

export function temporaryFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "kartstep-"));
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** What `kartstep ARG...` prints. It throws if the command fails. */
export function kartstep(...args) {
  return execFileSync(kartstepCommand, args.map(String), {
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 1 << 28,
  });
}

/** Starts a program that prints lines of JSON. `nextJson` rejects, with its stderr, if it ends first. */
export function startProgram(t, command, args) {
  const child = spawn(command, args.map(String), { stdio: ["ignore", "pipe", "pipe"] });
  const closed = once(child, "close");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  t.after(async () => {
    child.kill("SIGKILL");
    await closed;
  });
  return {
    child,
    ended: closed,
    log: () => log,
    async nextJson() {
      const { value, done } = await lines.next();
      if (!done) return JSON.parse(value);
      await closed;
      throw new Error(`${command} ${args.join(" ")} ended:\n${log}`);
    },
  };
}

/** `kartstep serve` on a free port. `address` is its HOST:PORT, and `nextJson` gives each race's results. */
export async function startServer(t, ...args) {
  const server = startProgram(t, kartstepCommand, ["serve", "--listen", "127.0.0.1:0", "--json", ...args]);
  const started = await server.nextJson();
  return { ...server, started, address: started.listening };
}

/** `kartstep join`, with a bot at the controls. `nextJson` gives each race's results. */
export function startNativeClient(t, address, ...args) {
  return startProgram(t, kartstepCommand, ["join", address, "--json", ...args]);
}

/** The first truthy result of `attempt`. The limit is generous, since no test is about speed. */
export async function until(what, attempt, limitSeconds = 90) {
  for (const end = Date.now() + limitSeconds * 1000; Date.now() < end; await sleep(50)) {
    const result = await attempt();
    if (result) return result;
  }
  throw new Error(`gave up waiting for ${what}`);
}
