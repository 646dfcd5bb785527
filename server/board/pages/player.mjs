/** @import { Category, Page, Run } from "./api.mjs" */
/** @import { Column } from "./parts.mjs" */
import { categoryPath, get, orNull } from "./api.mjs";
import {
  badge,
  card,
  date,
  heading,
  link,
  make,
  pagedTable,
  quiet,
  table,
  theirs,
  timeColumns,
  timeLink,
} from "./parts.mjs";
import { statusBadges } from "./status.mjs";

/** @param {string} player */
export async function playerPage(player) {
  /** @type {[{categories: Category[]}, Page]} */
  const [{ categories }, latest] = await Promise.all([
    get("categories"),
    get("runs", { player, limit: 200 }),
  ]);
  const titles = new Map(categories.map(({ name, title }) => [name, title]));
  const entered = new Set(latest.runs.flatMap((run) => run.standings.map((standing) => standing.category)));

  const places = categories
    .filter(({ name }) => latest.next_after !== null || entered.has(name))
    .map(async ({ name, title, record }) => {
      /** @type {Page | null} */
      const around = await orNull(get(`${categoryPath(name)}/around`, { player, limit: 3 }));
      return (
        around &&
        make(
          "section",
          { class: "card" },
          make("h2", {}, link({ category: name }, theirs(title))),
          table(timeColumns(record), around.times, (time) => time.player_id === player),
        )
      );
    });

  /** @type {Column<Run>[]} */
  const columns = [
    [
      "Category",
      "",
      (run) =>
        make(
          "span",
          {},
          theirs(run.standings.map(({ category }) => titles.get(category)).join(", ")),
          !run.witnessed && badge("offline"),
          ...statusBadges(run),
        ),
    ],
    ["Time", "figure", timeLink],
    ["Date", "figure quiet", ({ raced_at_ms }) => date(raced_at_ms)],
  ];
  const runs = await pagedTable(
    "runs",
    { player, limit: 20 },
    (page) => page.runs,
    columns,
    "No runs under this id.",
  );
  return [
    heading(latest.runs[0]?.name || player, quiet("Player ", theirs(player))),
    ...(await Promise.all(places)),
    card("Runs", ...runs),
  ];
}
