// The script of both pages, so that they share one download.
import { init } from "kartstep";
import { byId, setText } from "./dom.js";
import { Game } from "./game.js";
import { showReplay } from "./replays.js";
import { messageOf } from "./text.js";

if (document.body.id === "game") {
  setText("boot-text", "Loading…");
  try {
    await init();
    new Game().run();
    byId("boot").hidden = true;
  } catch (error) {
    setText("boot-text", `The game could not start: ${messageOf(error)}`);
  }
} else {
  showReplay(new URLSearchParams(location.search).get("src"));
}
