import { TICKS_PER_SECOND } from "../generated/types.js";
import type { ReplayVerdict } from "../replay.js";
import { Controls } from "./controls.js";
import { make } from "./dom.js";
import type { Source } from "./files.js";
import { kartOf, load, messageOf } from "./load.js";
import { Overlay } from "./overlay.js";
import { Picture } from "./picture.js";
import type { Playback } from "./playback.js";
import { style } from "./style.js";

type Role = "src" | "ghost" | "track";

/** Seconds. A longer pause between frames, as in a hidden tab, is not played through. */
const FRAME_MAX = 0.5;

/** `<kartstep-replay>`. It fires "load" once a replay can be played, and "error" if it cannot. */
export class KartstepReplay extends HTMLElement {
  static readonly observedAttributes = ["src", "ghost", "track", "kart", "ghost-kart", "trusted-keys"];

  readonly #message = make("p", { class: "message", role: "status" });
  readonly #stage = make("div", { class: "stage" }, this.#message);
  readonly #controls = new Controls({
    toggle: () => {
      this.#setPlaying(!this.#playing);
    },
    step: (ticks) => {
      this.#step(ticks);
    },
    seek: (tick) => {
      this.#change((playback) => (playback.tick = tick));
    },
    shiftKart: (places) => {
      this.#shiftKart(places);
    },
    pick: (role) => {
      this.#pick(role);
    },
  });
  readonly #resizes = new ResizeObserver(() => {
    this.#redraw();
  });
  readonly #intersections = new IntersectionObserver((entries) => {
    this.#onScreen = entries.at(-1)?.isIntersecting ?? false;
    this.#redraw();
  });

  readonly #sources: Partial<Record<Role, Source | undefined>> = {};
  #loading = new AbortController();
  #playback: Playback | undefined;
  #overlay: Overlay | undefined;
  /** Only while it is on the screen, so that a page may have any number. */
  #picture: Picture | undefined;
  #pictureFailed = false;
  #onScreen = false;
  #playing = false;
  #isFrameDue = false;
  #lastFrame: number | undefined;
  /** Seconds that steps have moved the race on since the last frame. */
  #stepped = 0;

  constructor() {
    super();
    const label = { role: "group", "aria-label": "Race replay" };
    const frame = make("div", { class: "frame", tabindex: "0", ...label }, this.#stage, this.#controls.root);
    frame.onkeydown = (event) => {
      this.#controls.handleKey(event);
    };
    frame.ondragover =
      frame.ondragleave =
      frame.ondrop =
        (event) => {
          if (!event.dataTransfer?.types.includes("Files")) return;
          event.preventDefault();
          frame.classList.toggle("dropping", event.type === "dragover");
          if (event.type === "drop") this.#take([...event.dataTransfer.files], "src");
        };
    this.#message.onclick = () => {
      if (this.#playback) this.#say("");
    };
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [style];
    shadow.append(frame);
  }

  get paused(): boolean {
    return !this.#playing;
  }

  /** Seconds from the start signal: negative in the countdown. */
  get currentTime(): number {
    return this.#playback?.time ?? 0;
  }

  set currentTime(time: number) {
    this.#change((playback) => (playback.time = time));
  }

  /** Of the replay that is loaded. */
  get verdict(): ReplayVerdict | undefined {
    return this.#playback?.replay.verdict;
  }

  play(): void {
    this.#setPlaying(true);
  }

  pause(): void {
    this.#setPlaying(false);
  }

  connectedCallback(): void {
    this.#resizes.observe(this.#stage);
    this.#intersections.observe(this);
    this.#reload();
  }

  disconnectedCallback(): void {
    this.#resizes.disconnect();
    this.#intersections.disconnect();
    this.#unload();
  }

  attributeChangedCallback(name: string, _old: string | null, value: string | null): void {
    if (name === "src" || name === "ghost" || name === "track") this.#sources[name] = value ?? undefined;
    if (name === "kart") this.#followAttribute();
    else this.#reload();
  }

  /** Takes the first replay in `role`, a second as the ghost, and a track by its extension. */
  #take(files: File[], role: "src" | "ghost"): void {
    const track = files.find(({ name }) => /\.kstrack$/i.test(name));
    const [first, second] = files.filter((file) => file !== track);
    if (track) this.#sources.track = track;
    if (first)
      Object.assign(this.#sources, role === "src" ? { src: first, ghost: second } : { ghost: first });
    if (files.length > 0) this.#reload();
  }

  #pick(role: "src" | "ghost"): void {
    const input = make("input", { type: "file", multiple: "" });
    input.onchange = () => {
      this.#take([...(input.files ?? [])], role);
    };
    input.click();
  }

  #unload(): void {
    this.#loading.abort();
    this.#picture?.free();
    this.#overlay?.root.remove();
    this.#playback?.free();
    this.#picture = this.#overlay = this.#playback = undefined;
    this.#playing = this.#pictureFailed = false;
    this.#redraw();
  }

  #reload(): void {
    this.#unload();
    const { signal } = (this.#loading = new AbortController());
    // Attributes that are set together cause one load.
    queueMicrotask(() => {
      if (!signal.aborted && this.isConnected) void this.#load(signal);
    });
  }

  async #load(signal: AbortSignal): Promise<void> {
    const { src, ghost, track } = this.#sources;
    this.#say(src ? "Verifying the replay…" : "Drop a replay here\nor press Open to pick a .ksr file.");
    if (!src) return;
    const trustedKeys = this.getAttribute("trusted-keys")?.match(/[^\s,]+/g) ?? [];
    // The page's choice of karts is for the page's files.
    const ghostKart = ghost instanceof File ? null : this.getAttribute("ghost-kart");
    try {
      const { playback, notice } = await load({ src, ghost, track, ghostKart, trustedKeys }, signal);
      if (signal.aborted) {
        playback.free();
        return;
      }
      this.#playback = playback;
      this.#overlay = new Overlay(playback, (kart) => {
        this.#change(() => (playback.followed = kart));
      });
      this.#stage.prepend(this.#overlay.root);
      this.#say(notice, notice !== "");
      this.#followAttribute();
      this.#setPlaying(this.#playing || this.hasAttribute("autoplay"));
      this.dispatchEvent(new Event("load"));
    } catch (error) {
      if (signal.aborted) return;
      this.#say(messageOf(error), true);
      this.#setPlaying(false);
      this.dispatchEvent(new ErrorEvent("error", { error, message: messageOf(error) }));
    }
  }

  #say(text: string, failed = false): void {
    this.#message.textContent = text;
    this.#message.classList.toggle("failed", failed);
  }

  #followAttribute(): void {
    if (this.#sources.src instanceof File) return;
    try {
      this.#change((playback) => (playback.followed = kartOf(playback.replay, this.getAttribute("kart"))));
    } catch (error) {
      this.#say(messageOf(error), true);
    }
  }

  #shiftKart(places: number): void {
    this.#change((playback) => {
      const order = playback.replay.session.standings().map((kart) => kart.index);
      playback.followed = order.at((order.indexOf(playback.followed) + places) % order.length) ?? 0;
    });
  }

  #step(ticks: number): void {
    if (Math.abs(ticks) === 1) this.#playing = false;
    this.#stepped += Math.max(ticks, 0) / TICKS_PER_SECOND;
    this.#change((playback) => (playback.tick += ticks));
  }

  #setPlaying(playing: boolean): void {
    if (playing && this.#playback?.ended) this.#playback.tick = 0;
    this.#playing = playing;
    this.#redraw();
  }

  #change(change: (playback: Playback) => unknown): void {
    if (this.#playback) change(this.#playback);
    this.#redraw();
  }

  #redraw(): void {
    if (this.#isFrameDue) return;
    this.#isFrameDue = true;
    requestAnimationFrame((now) => {
      this.#isFrameDue = false;
      this.#frame(now / 1000);
    });
  }

  #frame(now: number): void {
    const playback = this.#playback;
    const running = playback !== undefined && this.#playing && this.#onScreen;
    const seconds = running ? Math.min(now - (this.#lastFrame ?? now), FRAME_MAX) * this.#controls.speed : 0;
    this.#lastFrame = running ? now : undefined;
    const events = playback?.advance(seconds) ?? [];
    if (playback?.ended) this.#playing = false;
    this.#controls.update(playback, this.#playing);
    this.#overlay?.update();
    this.#keepPicture();
    this.#picture?.draw(seconds + this.#stepped, events);
    this.#stepped = 0;
    if (running) this.#redraw();
  }

  #keepPicture(): void {
    if (!this.#onScreen) {
      this.#picture?.free();
      this.#picture = undefined;
    } else if (this.#playback && !this.#picture && !this.#pictureFailed) {
      const quality = (["low", "high"] as const).find((name) => name === this.getAttribute("quality"));
      try {
        this.#picture = new Picture(this.#playback, { quality }, () => {
          this.#redraw();
        });
        this.#stage.prepend(this.#picture.root);
      } catch (error) {
        this.#pictureFailed = true;
        this.#say(`The race cannot be drawn, which needs WebGL 2.\n${messageOf(error)}`, true);
      }
    }
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "kartstep-replay": KartstepReplay;
  }
}

if (!customElements.get("kartstep-replay")) customElements.define("kartstep-replay", KartstepReplay);
