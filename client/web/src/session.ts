import { listOf } from "./conversions.js";
import * as c from "./generated/calls.js";
import type * as t from "./generated/types.js";
import { Owned } from "./owned.js";
import { Track } from "./track.js";

export interface Controls {
  /** Steers right, from -1 to 1. */
  x?: number;
  /** Pushed away, from -1 to 1: a plane dives. Under -0.5, an item goes backwards. */
  y?: number;
  /** Bits of `Button`. */
  buttons?: number;
}

/**
 * An online, offline or replayed race. In each frame, set the input, update, take the events and draw.
 * Whatever a method gives is a copy, and is `undefined` or empty until there is a race.
 */
export abstract class Session extends Owned<"Session"> {
  protected constructor(pointer: number) {
    super("Session", pointer, c.sessionFree);
  }

  /** The controls of a seat, until they are set again. A press shorter than a tick still counts for one. */
  setInput({ x = 0, y = 0, buttons = 0 }: Controls, seat = 0): void {
    c.sessionSetInput(this, seat, x, y, buttons);
  }

  /** Hands a seat to a bot, or with "none" takes it back. */
  setBot(skill: t.Skill, seat = 0): void {
    c.sessionSetBot(this, seat, skill);
  }

  /** Lets time pass, and runs the ticks that fall due. 0 pauses. An online session keeps its own time. */
  update(seconds: number): void {
    c.sessionUpdate(this, seconds);
  }

  /** What has happened since the last call, oldest first. */
  takeEvents(): t.RaceEvent[] {
    const events = listOf(() => c.sessionPollEvent(this));
    // Points may be lost.
    for (const event of events) if (event.kind === "score") event.value |= 0;
    return events;
  }

  state(): t.State {
    return c.sessionGetState(this);
  }

  /** A new handle, which the caller frees. */
  track(): Track | undefined {
    const pointer = c.sessionGetTrack(this);
    return pointer === undefined ? undefined : new Track(pointer);
  }

  pose(kart: number, which: t.PoseKind = "smoothed"): t.Pose | undefined {
    return c.sessionGetPose(this, kart, which);
  }

  kart(index: number): t.Kart | undefined {
    return c.sessionGetKart(this, index);
  }

  karts(): t.Kart[] {
    return listOf((index) => this.kart(index));
  }

  /** The karts from the leader. Once the race has an end, these are its results. */
  standings(): t.Kart[] {
    return listOf((index) => c.sessionGetStanding(this, index));
  }

  /** Seconds. */
  lapTimes(kart: number): number[] {
    return listOf((index) => c.sessionGetLapTime(this, kart, index));
  }

  /** Seconds from the start signal to each checkpoint, lap after lap. */
  splits(kart: number): number[] {
    return listOf((index) => c.sessionGetSplit(this, kart, index));
  }

  game(): t.Game | undefined {
    return c.sessionGetGame(this);
  }

  /** Teams count from 1. */
  teamScore(team: number): number | undefined {
    return c.sessionGetTeamScore(this, team);
  }

  /** The kinds of object and item, which never change in a race. */
  kinds(): t.Kind[] {
    return listOf((index) => c.sessionGetKind(this, index));
  }

  /** In order of id. */
  objects(): t.GameObject[] {
    return listOf((index) => c.sessionGetObject(this, index));
  }
}
