import type { EventKind, RaceEvent } from "kartstep";
import type { Race } from "./race.js";

/** Notes in hertz, one after another, each sliding by the factor `slide`. */
interface Tune {
  notes: number[];
  seconds: number;
  wave?: OscillatorType;
  slide?: number;
}

const thud: Tune = { notes: [120], seconds: 0.12, wave: "square", slide: 0.4 };
const chime: Tune = { notes: [880, 1320], seconds: 0.06 };

/** For what happens to the player's kart. */
const tunes: Partial<Record<EventKind, Tune>> = {
  lap: { notes: [659, 784, 988], seconds: 0.1 },
  finish: { notes: [523, 659, 784, 1047, 784, 1047], seconds: 0.13 },
  eliminated: { notes: [392, 330, 262, 196], seconds: 0.18 },
  pickup: chime,
  collected: chime,
  score: chime,
  itemReady: { notes: [1047, 1319, 1568], seconds: 0.05 },
  itemUsed: { notes: [260], seconds: 0.25, wave: "sawtooth", slide: 4 },
  hit: { notes: [420], seconds: 0.45, wave: "sawtooth", slide: 0.12 },
  blocked: { notes: [1500], seconds: 0.2, slide: 0.8 },
  spinOut: { notes: [700, 600, 500], seconds: 0.1, slide: 0.7 },
  respawn: { notes: [300], seconds: 0.3, slide: 3 },
  wallTouch: thud,
  kartTouch: thud,
  crash: thud,
};

/** Oscillators, and no samples. */
class Synthesiser {
  readonly context = new AudioContext();
  readonly #engine = new OscillatorNode(this.context, { type: "sawtooth" });
  readonly #engineGain = new GainNode(this.context, { gain: 0 });

  constructor() {
    const muffler = new BiquadFilterNode(this.context, { frequency: 520, Q: 4 });
    this.#engine.connect(muffler).connect(this.#engineGain).connect(this.context.destination);
    this.#engine.start();
  }

  setEngine(hertz: number, gain: number): void {
    this.#engine.frequency.setTargetAtTime(hertz, this.context.currentTime, 0.06);
    this.#engineGain.gain.setTargetAtTime(gain, this.context.currentTime, 0.06);
  }

  play({ notes, seconds, wave = "triangle", slide = 1 }: Tune): void {
    // What a suspended context is given would all sound at once later.
    if (this.context.state !== "running") return;
    notes.forEach((hertz, index) => {
      const start = this.context.currentTime + index * seconds;
      const note = new OscillatorNode(this.context, { type: wave });
      const envelope = new GainNode(this.context);
      note.frequency
        .setValueAtTime(hertz, start)
        .exponentialRampToValueAtTime(hertz * slide, start + seconds);
      envelope.gain
        .setValueAtTime(wave === "triangle" ? 0.22 : 0.09, start)
        .linearRampToValueAtTime(0, start + seconds * 1.4);
      note.connect(envelope).connect(this.context.destination);
      note.start(start);
      note.stop(start + seconds * 1.4);
    });
  }
}

export class Sound {
  #synthesiser: Synthesiser | undefined;
  #count = 0;

  constructor(readonly isMuted: () => boolean) {
    // A browser allows sound only after a gesture.
    for (const type of ["pointerup", "keydown"]) {
      addEventListener(type, () => void (this.#synthesiser ??= new Synthesiser()).context.resume());
    }
    addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest("button, .picker"))
        this.#play({ notes: [660], seconds: 0.05 });
    });
  }

  #play(tune: Tune): void {
    if (!this.isMuted()) this.#synthesiser?.play(tune);
  }

  /** Without a race, the engine is silent. */
  update(race: Race | undefined, events: RaceEvent[]): void {
    const isRunning = race?.state.end === "none" && !this.isMuted() && !document.hidden;
    const revs = race
      ? Math.abs(race.own.speed) * (race.own.boosting ? 4.2 : 3.2) + 12 * race.own.driftCharge
      : 0;
    this.#synthesiser?.setEngine(48 + revs, isRunning ? 0.05 : 0);
    if (!race) return;

    // A hidden tab beeps too, which calls its player back.
    const count = Math.max(Math.ceil(-race.state.time), 0);
    if (count !== this.#count && count <= 3)
      this.#play({ notes: [count ? 440 : 880], seconds: count ? 0.15 : 0.5, wave: "square" });
    this.#count = count;

    const own = events.filter((event) => event.fresh && event.kart === race.own.index);
    for (const tune of new Set(own.map((event) => tunes[event.kind]))) if (tune) this.#play(tune);
  }
}
