import { examine, type ReplayFile } from "./examine.js";

// Answers with the findings, or with an error's text.
addEventListener("message", ({ data }: MessageEvent<ReplayFile>) => {
  void examine(data)
    .catch((error: unknown) => (error instanceof Error ? error.message : String(error)))
    .then((answer) => {
      postMessage(answer);
    });
});
