import "kartstep/replay-element";
import { byId, element } from "./dom.js";

let lastUrl = "";

/** It lasts until the next is made. */
export function replayUrl(bytes: Uint8Array<ArrayBuffer>): string {
  URL.revokeObjectURL(lastUrl);
  return (lastUrl = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" })));
}

/** Without a URL, the viewer asks for a file. Without a kart, it follows the winner. */
export function showReplay(url: string | null, kart?: number): void {
  const viewer = document.createElement("kartstep-replay");
  viewer.toggleAttribute("autoplay", true);
  if (kart !== undefined) viewer.setAttribute("kart", String(kart));
  if (url) viewer.setAttribute("src", url);
  byId("viewer").replaceChildren(viewer);
}

export function closeReplay(): void {
  byId("viewer").replaceChildren();
}

export function saveReplay(bytes: Uint8Array<ArrayBuffer>, name: string): void {
  Object.assign(element("a"), { href: replayUrl(bytes), download: `${name}.ksr` }).click();
}
