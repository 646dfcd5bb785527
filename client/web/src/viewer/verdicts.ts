import type { Verdict } from "../generated/types.js";

interface Wording {
  title: string;
  tone: "good" | "doubtful" | "bad";
  playable: boolean;
}

export const VERDICTS: Record<Verdict, Wording> = {
  reproduced: { title: "Verified", tone: "good", playable: true },
  witnessed: { title: "Verified and signed", tone: "good", playable: true },
  incomplete: { title: "Cut short", tone: "doubtful", playable: true },
  mismatch: { title: "False result", tone: "bad", playable: true },
  wrongRules: { title: "Other rules", tone: "doubtful", playable: true },
  overBudget: { title: "This replay takes too much work to verify", tone: "bad", playable: false },
  untrusted: { title: "No trusted server signed this replay", tone: "bad", playable: false },
  corrupt: { title: "This file is damaged, or is not a replay", tone: "bad", playable: false },
  unsupported: { title: "This replay needs a later viewer", tone: "bad", playable: false },
  trackMissing: {
    title: "This replay needs its track: drop the .kstrack file here",
    tone: "bad",
    playable: false,
  },
};
