import { TICKS_PER_SECOND } from "../generated/types.js";
import type { ReplaySession } from "../replay.js";

/** How far a kart had come, all through its race. */
export interface Progress {
  /** Seconds from the start signal, and the most metres raced by then. */
  times: number[];
  distances: number[];
  finishTime: number | undefined;
}

const SAMPLES_MAX = 3000;

/** For each kart. It leaves the session at its end. */
export function measureProgress(session: ReplaySession): Progress[] {
  const { startTime, endTime } = session.state();
  const interval = Math.ceil((endTime * TICKS_PER_SECOND + 1) / SAMPLES_MAX) / TICKS_PER_SECOND;
  const times: number[] = [];
  const karts = session.karts().map((): Progress => ({ times, distances: [], finishTime: undefined }));
  for (let time = 0; time < endTime + interval; time += interval) {
    session.seek(time);
    times.push(startTime + session.state().tick / TICKS_PER_SECOND);
    for (const [index, progress] of karts.entries()) {
      const kart = session.kart(index);
      if (!kart) continue;
      progress.distances.push(Math.max(kart.distance, progress.distances.at(-1) ?? -Infinity));
      if (kart.finished) progress.finishTime = kart.lapStart;
    }
  }
  return karts;
}

/** Reads `to` where the rising `from` first reaches `value`, if it does so after its start. */
function lookUp(from: number[], to: number[], value: number): number | undefined {
  const after = from.findIndex((entry) => entry >= value);
  const [from0, from1, to0, to1] = [from[after - 1], from[after], to[after - 1], to[after]];
  if (from0 === undefined || from1 === undefined || to0 === undefined || to1 === undefined) return undefined;
  return to0 + ((to1 - to0) * (value - from0)) / (from1 - from0);
}

/** How long ago the leader of two was where the other is at `time`. It is positive if `own` is behind. */
export function gap(own: Progress, other: Progress, time: number): number | undefined {
  if (own.finishTime !== undefined && other.finishTime !== undefined && time >= own.finishTime) {
    return own.finishTime - other.finishTime;
  }
  const distanceOf = ({ times, distances }: Progress) =>
    lookUp(times, distances, Math.min(time, times.at(-1) ?? 0));
  const [ownDistance, otherDistance] = [distanceOf(own), distanceOf(other)];
  if (ownDistance === undefined || otherDistance === undefined) return undefined;
  const behind = ownDistance < otherDistance;
  const leader = behind ? other : own;
  const passed = lookUp(leader.distances, leader.times, Math.min(ownDistance, otherDistance));
  if (passed === undefined) return undefined;
  return behind ? time - passed : passed - time;
}
