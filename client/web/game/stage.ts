import type { RaceEvent, Session } from "kartstep";
import { Minimap, RaceView } from "kartstep/scene";
import type { Choices } from "./choices.js";
import { byId, setShown } from "./dom.js";

/** A frame may hold the page up for this long. For any more, the page gets as long again to itself. */
const frameBudgetMs = 50;
const restMsMax = 1000;

/** The 3D view and the map, of whichever session is on show. */
export class Stage {
  #view: RaceView | undefined;
  readonly #minimap = new Minimap(byId("minimap") as HTMLCanvasElement);
  #shown: { session: Session; race: number } | undefined;
  #followed = 0;
  #calledAtMs = 0;
  #drawnAtMs = 0;
  /** The longest wait for a frame since the latest drawing, and since the one before. */
  #costMs = 0;
  #earlierCostMs = 0;

  constructor(quality: Choices["quality"]) {
    this.setQuality(quality);
  }

  setQuality(quality: Choices["quality"]): void {
    this.#view?.dispose();
    this.#view = this.#shown = undefined;
    // A canvas keeps its first context, antialiasing and all.
    const canvas = Object.assign(document.createElement("canvas"), { id: "stage" });
    byId("stage").replaceWith(canvas);
    try {
      this.#view = new RaceView(canvas, { quality });
    } catch (error) {
      console.warn(error);
    }
    setShown("no-webgl", !this.#view);
  }

  show(session: Session, events: RaceEvent[], followed: number, camera: RaceView["cameraMode"]): void {
    const { race } = session.state();
    if (session !== this.#shown?.session || race !== this.#shown.race) {
      this.#shown = { session, race };
      this.#view?.load(session);
      this.#minimap.load(session);
    }
    this.#followed = followed;
    if (!this.#view) return;
    this.#view.followed = followed;
    this.#view.cameraMode = camera;
    this.#view.handle(events);
  }

  /** In each animation frame, straight after `show`. A slow machine skips some, so that inputs stay on time. */
  draw(hasMap: boolean): void {
    const nowMs = performance.now();
    this.#costMs = Math.max(this.#costMs, nowMs - this.#calledAtMs);
    this.#calledAtMs = nowMs;
    // The lesser of two, so that one hiccup causes no rest.
    const costMs = Math.min(this.#costMs, this.#earlierCostMs);
    const restMs = Math.min(costMs - frameBudgetMs, restMsMax);
    if (restMs > 0 && nowMs - this.#drawnAtMs < costMs + restMs) return;

    this.#view?.draw(Math.min((nowMs - this.#drawnAtMs) / 1000, 1));
    if (hasMap) this.#minimap.draw(this.#followed);
    this.#drawnAtMs = nowMs;
    this.#earlierCostMs = this.#costMs;
    this.#costMs = 0;
  }
}
