import { Group } from "three";

import type { EventKind, Kart, Pose, RaceEvent } from "../generated/types.js";
import type { Session } from "../session.js";
import type { Track } from "../track.js";
import { type CameraMode, FollowCamera } from "./camera.js";
import { Course } from "./course.js";
import { discard } from "./dispose.js";
import { Effects } from "./effects.js";
import { KartFigure } from "./kart-figure.js";
import { landscape } from "./landscape.js";
import { markings } from "./markings.js";
import { NameTag } from "./name-tag.js";
import { Objects } from "./objects.js";
import { TrackModel } from "./track-model.js";

export interface Ghost {
  session: Session;
  kart: number;
}

export interface Frame {
  seconds: number;
  /** Seconds of animation so far. */
  clock: number;
  /** Of the view, in CSS pixels. */
  height: number;
  followed: number;
  cameraMode: CameraMode;
  ghost: Ghost | undefined;
  events: readonly RaceEvent[];
}

const SHAKES: Partial<Record<EventKind, number>> = { hit: 1, crash: 0.8, wallTouch: 0.3, kartTouch: 0.25 };

/** All that is drawn of one race. */
export class Stage extends Group {
  readonly camera = new FollowCamera();
  readonly #session: Session;
  readonly #course: Course;
  readonly #trackModel: TrackModel;
  readonly #objects: Objects;
  readonly #effects: Effects;
  readonly #figures = new Map<number | "ghost", KartFigure>();
  #time = 0;

  /** Takes the track's handle over. */
  constructor(session: Session, track: Track) {
    super();
    const kinds = session.kinds();
    const course = new Course(track);
    this.#session = session;
    this.#course = course;
    this.#trackModel = new TrackModel(course);
    this.#objects = new Objects(course, kinds);
    this.#effects = new Effects(kinds, course.materials);
    this.add(this.#trackModel, markings(course), landscape(course), this.#objects, this.#effects.particles);
  }

  update(frame: Frame): void {
    const { seconds, clock, ghost } = frame;
    const session = this.#session;
    const effects = this.#effects;
    const { time } = session.state();
    // Sparks do not outlast a seek.
    if (time < this.#time - 0.02 || time > this.#time + 1) effects.particles.removeAll();
    this.#time = time;

    const racers = session.karts().flatMap((kart) => this.#racer(kart.index, kart, session.pose(kart.index)));
    const followed = racers[frame.followed] ?? racers[0];
    if (!followed) return;
    racers.push(...this.#racer("ghost", ghost?.session.kart(ghost.kart), ghost?.session.pose(ghost.kart)));

    const objects = session.objects();
    effects.advance(seconds, clock, objects);
    for (const event of frame.events) {
      const racer = racers[event.kart];
      if (racer) effects.mark(event, racer.pose);
      if (racer === followed) this.camera.shake(SHAKES[event.kind] ?? 0);
    }
    this.camera.follow(followed.kart, followed.pose, frame.cameraMode, this.#course, seconds);

    const tags: NameTag[] = [];
    for (const { kart, pose, figure } of racers) {
      figure.update(kart, pose, this.#course, seconds, clock);
      figure.fade(kart, this.camera.position, figure === followed.figure);
      if (!figure.isGhost && figure.chassis.visible) effects.trail(kart, pose, figure.chassis);
      figure.tag.visible = false;
      if (frame.cameraMode === "chase" && figure !== followed.figure && !kart.eliminated)
        tags.push(figure.tag);
    }
    NameTag.arrange(tags, this.camera, frame.height);
    this.#objects.update(objects, this.camera.position, clock);
    this.#trackModel.animate(clock);
    effects.particles.upload();
  }

  free(): void {
    discard(this);
    this.#course.track.free();
  }

  /** The kart with its figure, which is made, replaced or removed as need be. */
  #racer(key: number | "ghost", kart: Kart | undefined, pose: Pose | undefined) {
    let figure = this.#figures.get(key);
    if (figure && !(kart && figure.depicts(kart))) {
      discard(figure);
      this.#figures.delete(key);
      figure = undefined;
    }
    if (!kart || !pose) return [];
    if (!figure) {
      figure = new KartFigure(kart, key === "ghost");
      this.#figures.set(key, figure);
      this.add(figure);
    }
    return [{ kart, pose, figure }];
  }
}
