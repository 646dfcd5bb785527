import type { RaceEvent } from "../generated/types.js";
import { Minimap, RaceView, type RaceViewOptions } from "../scene/index.js";
import { make } from "./dom.js";
import type { Playback } from "./playback.js";

/** The 3D view and the map of one playback. */
export class Picture {
  readonly root: HTMLElement;
  readonly #canvas = make("canvas", { class: "view", role: "img", "aria-label": "The race" });
  readonly #playback: Playback;
  readonly #view: RaceView;
  readonly #map: Minimap;

  /** Throws if the browser has no WebGL 2. */
  constructor(playback: Playback, options: RaceViewOptions, redraw: () => void) {
    const map = make("canvas", { class: "map" });
    this.root = make("div", {}, this.#canvas, map);
    this.#playback = playback;
    this.#view = new RaceView(this.#canvas, options);
    this.#view.load(playback.replay.session);
    this.#view.ghost = playback.ghost && { session: playback.ghost.session, kart: playback.ghostKart };
    this.#map = new Minimap(map);
    this.#map.load(playback.replay.session);
    this.#canvas.addEventListener("webglcontextrestored", redraw);
  }

  draw(seconds: number, events: readonly RaceEvent[]): void {
    this.#view.followed = this.#playback.followed;
    this.#view.handle(events);
    this.#view.draw(seconds);
    this.#map.draw(this.#playback.followed);
  }

  free(): void {
    this.root.remove();
    this.#view.dispose();
    // A page may hold only some 16 contexts, and the garbage collector is slow to give one back.
    this.#canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext();
  }
}
