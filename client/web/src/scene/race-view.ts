import { Fog, Scene, WebGLRenderer } from "three";

import type { RaceEvent } from "../generated/types.js";
import type { Session } from "../session.js";
import type { CameraMode } from "./camera.js";
import { HAZE, Sky } from "./sky.js";
import { type Ghost, Stage } from "./stage.js";

export type { Ghost };

export interface RaceViewOptions {
  /** "low" has no antialiasing or cast shadows, and fewer pixels. It is the default on a touch screen. */
  quality?: "low" | "high" | undefined;
}

const PIXELS_MAX = { low: 1_000_000, high: 4_000_000 };
const EVENTS_MAX = 64;

/** Draws a session's race. It reads the session and never changes it. Size the canvas with CSS. */
export class RaceView {
  /** The index of the kart that the camera is on. */
  followed = 0;
  /** "orbit" circles the kart, for menus and results. */
  cameraMode: CameraMode = "chase";
  /** A kart of another session, drawn see-through. The caller keeps that session in time. */
  ghost: Ghost | undefined;

  readonly #renderer: WebGLRenderer;
  readonly #pixelsMax: number;
  readonly #scene = new Scene();
  readonly #sky = new Sky();
  #stage: Stage | undefined;
  #events: RaceEvent[] = [];
  #clock = 0;

  /** Throws if the browser has no WebGL 2. */
  constructor(canvas: HTMLCanvasElement, options: RaceViewOptions = {}) {
    const quality = options.quality ?? (matchMedia("(pointer: coarse)").matches ? "low" : "high");
    this.#pixelsMax = PIXELS_MAX[quality];
    this.#renderer = new WebGLRenderer({ canvas, antialias: quality === "high" });
    this.#renderer.shadowMap.enabled = quality === "high";
    this.#scene.fog = new Fog(HAZE, 40, 1300);
    this.#scene.add(this.#sky);
  }

  /** Shows the session's current race, in place of the last. Call it again when `State.race` changes. */
  load(session: Session): void {
    this.#unload();
    const track = session.track();
    if (!track) return;
    this.#stage = new Stage(session, track);
    this.#scene.add(this.#stage);
  }

  /** Takes the session's events, for sparks, blasts and shakes in the next frame. */
  handle(events: readonly RaceEvent[]): void {
    // A hidden tab takes events without drawing.
    this.#events = [...this.#events, ...events.filter((event) => event.fresh)].slice(-EVENTS_MAX);
  }

  /** Draws a frame, `seconds` after the last. With 0, the camera and the sparks stand still. */
  draw(seconds: number): void {
    const canvas = this.#renderer.domElement;
    const { clientWidth: width, clientHeight: height } = canvas;
    const stage = this.#stage;
    if (!stage || width === 0 || height === 0) return;

    const ratio = Math.min(devicePixelRatio, 2, Math.sqrt(this.#pixelsMax / (width * height)));
    const [columns, rows] = [Math.ceil(width * ratio), Math.ceil(height * ratio)];
    if (canvas.width !== columns || canvas.height !== rows) this.#renderer.setSize(columns, rows, false);
    stage.camera.aspect = width / height;

    const step = seconds > 0 ? Math.min(seconds, 0.25) : 0;
    const clock = (this.#clock += step);
    const { followed, cameraMode, ghost } = this;
    stage.update({
      seconds: step,
      clock,
      height,
      followed,
      cameraMode,
      ghost,
      events: this.#events.splice(0),
    });
    this.#sky.update(stage.camera, clock);
    this.#renderer.render(this.#scene, stage.camera);
  }

  /** Frees what it holds, but not the session. */
  dispose(): void {
    this.#unload();
    this.#sky.free();
    this.#renderer.dispose();
  }

  #unload(): void {
    this.#stage?.free();
    this.#stage = undefined;
    this.#events = [];
  }
}
