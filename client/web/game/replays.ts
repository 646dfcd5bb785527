import "kartstep/replay-element";
import { byId, element } from "./dom.js";

let lastUrl = "";

/** It lasts until the next is made. */
export function replayUrl(bytes: Uint8Array): string {
  URL.revokeObjectURL(lastUrl);
  return (lastUrl = URL.createObjectURL(new Blob([bytes.slice()], { type: "application/octet-stream" })));
}

/** Without a URL, the viewer asks for a file. */
export function showReplay(url: string | null): void {
  const viewer = document.createElement("kartstep-replay");
  if (url) viewer.setAttribute("src", url);
  byId("viewer").replaceChildren(viewer);
}

export function closeReplay(): void {
  byId("viewer").replaceChildren();
}

export function saveReplay(bytes: Uint8Array, name: string): void {
  Object.assign(element("a"), { href: replayUrl(bytes), download: `${name}.ksr` }).click();
}
