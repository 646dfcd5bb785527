import { readSource, type Source } from "./files.js";
import { openReplay, type Replay } from "./open-replay.js";
import { Playback } from "./playback.js";

export interface Request {
  src: Source;
  ghost: Source | undefined;
  track: Source | undefined;
  ghostKart: string | null;
  trustedKeys: string[];
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The kart that an attribute names, or the winner if it is absent. */
export function kartOf(replay: Replay, attribute: string | null): number {
  if (!attribute) return replay.winner;
  const { kartCount } = replay.session.state();
  if (/^\d+$/.test(attribute) && Number(attribute) < kartCount) return Number(attribute);
  throw new Error(`There is no kart "${attribute}": the replay has karts 0 to ${kartCount - 1}.`);
}

/** Throws if the replay cannot be played. A ghost that cannot is left out, with a notice. */
export async function load(
  request: Request,
  signal: AbortSignal,
): Promise<{ playback: Playback; notice: string }> {
  const { trustedKeys } = request;
  const trackBytes = request.track ? await readSource(request.track, signal) : undefined;
  const open = async (source: Source) =>
    openReplay({ bytes: await readSource(source, signal), trackBytes, trustedKeys }, signal);

  const replay = await open(request.src);
  let ghost: Replay | undefined;
  try {
    ghost = request.ghost ? await open(request.ghost) : undefined;
    if (ghost && ghost.trackHash !== replay.trackHash) throw new Error("It was raced on another track.");
    return {
      playback: new Playback(replay, ghost, ghost ? kartOf(ghost, request.ghostKart) : 0),
      notice: "",
    };
  } catch (error) {
    ghost?.session.free();
    return {
      playback: new Playback(replay, undefined, 0),
      notice: `The ghost is left out.\n${messageOf(error)}`,
    };
  }
}
