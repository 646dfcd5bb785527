import { categoryPage, homePage } from "./category.mjs";
import { moderationPage } from "./moderation.mjs";
import { card, fill, make } from "./parts.mjs";
import { playerPage } from "./player.mjs";
import { runPage } from "./run.mjs";

/** The page that the address asks for. @param {number} width Pixels. */
function page(width) {
  const { category, player, run, page } = Object.fromEntries(new URLSearchParams(location.search));
  if (category) return categoryPage(category, width);
  if (player) return playerPage(player);
  if (run) return runPage(run);
  return page === "moderation" ? moderationPage() : homePage();
}

const main = document.querySelector("main") ?? document.body;
const shown = await page(main.clientWidth).catch((error) => [
  card(
    "This page cannot be shown",
    make("p", { class: "problem" }, error.message),
    make("a", { href: "./" }, "All categories"),
  ),
]);
fill(main, {}, shown);
