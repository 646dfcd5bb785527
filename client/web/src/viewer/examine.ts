import { init } from "../memory.js";
import { ReplaySession, type ReplaySettings, type ReplayVerdict, verifyReplay } from "../replay.js";
import { Track } from "../track.js";
import { measureProgress, type Progress } from "./progress.js";
import { VERDICTS } from "./verdicts.js";

export interface ReplayFile {
  bytes: Uint8Array;
  trackBytes: Uint8Array | undefined;
  trustedKeys: string[];
}

export interface Findings {
  verdict: ReplayVerdict;
  /** For each kart. Empty for an arena, where nobody is ahead. */
  progress: Progress[];
  winner: number;
}

export function withSettings<Result>(file: ReplayFile, use: (settings: ReplaySettings) => Result): Result {
  const track = file.trackBytes && Track.load(file.trackBytes);
  try {
    return use({ track, expected: { trustedKeys: file.trustedKeys } });
  } finally {
    track?.free();
  }
}

/** Does all that needs the whole race to be run. Throws for a file that cannot be played. */
export async function examine(file: ReplayFile): Promise<Findings> {
  await init();
  return withSettings(file, (settings) => {
    const verdict = verifyReplay(file.bytes, settings);
    const { playable, title } = VERDICTS[verdict.verdict];
    if (!playable) throw new Error(`${title}.\n${verdict.reason}`);
    const session = new ReplaySession(file.bytes, settings);
    try {
      const { layout, endTime } = session.state();
      const progress = layout === "arena" ? [] : measureProgress(session);
      session.seek(endTime);
      return { verdict, progress, winner: session.standings()[0]?.index ?? 0 };
    } finally {
      session.free();
    }
  });
}
