/** @import { Category, Page, Time } from "./api.mjs" */
/** @import { Column } from "./parts.mjs" */
import { categoryPath, get, queryText } from "./api.mjs";
import { recordChart } from "./chart.mjs";
import {
  card,
  categoryFacts,
  clock,
  date,
  driver,
  heading,
  make,
  pagedTable,
  quiet,
  theirs,
  timeColumns,
  timeLink,
} from "./parts.mjs";

const CHARTED_RECORDS_MAX = 200;
/** Pixels, on both sides together. */
const CARD_PADDING = 29;

/** @type {Column<Time>[]} */
const RECORD_COLUMNS = [
  ["Player", "", driver],
  ["Time", "figure", timeLink],
  ["Date", "figure quiet", ({ raced_at_ms }) => date(raced_at_ms)],
];

export async function homePage() {
  /** @type {{categories: Category[]}} */
  const { categories } = await get("categories");
  if (categories.length === 0) return [card("No categories yet", quiet("'kartstep board add' makes one."))];
  const cards = categories.map((category) =>
    make(
      "a",
      { class: "card", href: queryText({ category: category.name }) },
      make("h1", {}, theirs(category.title)),
      categoryFacts(category),
      category.record
        ? make(
            "p",
            {},
            make("span", { class: "big" }, clock(category.record.time_s)),
            " ",
            theirs(category.record.name),
          )
        : quiet("No times yet."),
    ),
  );
  return [make("div", { class: "cards" }, ...cards)];
}

/** @param {string} name @param {number} width Pixels. */
export async function categoryPage(name, width) {
  const path = categoryPath(name);
  /** @type {Category} */
  const category = await get(path);
  const title = heading(category.title, categoryFacts(category));
  const rules = card(
    "Rules",
    quiet(theirs(category.rules)),
    category.offline &&
      quiet(
        "A run that is marked offline was not timed by a server, and could have been made in slow motion.",
      ),
  );
  if (!category.record)
    return [title, card("No times yet", quiet("The first to finish takes the record.")), rules];

  const times = (/** @type {Page} */ page) => page.times;
  const [top, history, charted] = await Promise.all([
    pagedTable(`${path}/top`, { limit: 25 }, times, timeColumns(category.record), ""),
    pagedTable(`${path}/records`, { limit: 5 }, times, RECORD_COLUMNS, ""),
    get(`${path}/records`, { limit: CHARTED_RECORDS_MAX }).then(times),
  ]);
  const search = make(
    "form",
    {},
    make("input", {
      name: "player",
      placeholder: "A player's id",
      "aria-label": "A player's id",
      required: "",
    }),
    make("button", {}, "Find"),
  );
  return [
    title,
    card("Top times", ...top, search),
    card("The record over time", recordChart(charted, width - CARD_PADDING), ...history),
    rules,
  ];
}
