import { init } from "../memory.js";
import { ReplaySession } from "../replay.js";
import { examine, type Findings, type ReplayFile, withSettings } from "./examine.js";

export interface Replay extends Findings {
  session: ReplaySession;
  trackHash: string | undefined;
}

/** Gives nothing if no worker can start, as when this script is from another origin than the page. */
async function askWorker(file: ReplayFile, signal: AbortSignal): Promise<Findings | string | undefined> {
  let worker: Worker | undefined;
  return new Promise<Findings | string | undefined>((resolve) => {
    worker = new Worker(new URL("./kartstep-replay-worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Findings | string>) => {
      resolve(data);
    };
    const giveUp = () => {
      resolve(undefined);
    };
    worker.onerror = giveUp;
    signal.addEventListener("abort", giveUp);
    worker.postMessage(file);
  })
    .catch(() => undefined)
    .finally(() => worker?.terminate());
}

/** Verifies a file off the page's thread, and opens it. The caller frees the session. */
export async function openReplay(file: ReplayFile, signal: AbortSignal): Promise<Replay> {
  signal.throwIfAborted();
  const [answer] = await Promise.all([askWorker(file, signal), init()]);
  signal.throwIfAborted();
  if (typeof answer === "string") throw new Error(answer);
  const findings = answer ?? (await examine(file));
  const session = withSettings(file, (settings) => new ReplaySession(file.bytes, settings));
  const track = session.track();
  const trackHash = track?.info().hash;
  track?.free();
  return { ...findings, session, trackHash };
}
