// What the pages are made of. Text only ever becomes text nodes.
/** @import { Category, Page, Parameters, Time } from "./api.mjs" */
import { get, queryText } from "./api.mjs";

/** @typedef {Node | string | false | null | undefined} Child Those that are not nodes or text are left out. */

/** @template {Element} E @param {E} element @param {Record<string, string | number>} attributes @param {Child[]} children */
export function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Child[]} children */
export function make(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {string} title @param {Child[]} children */
export function card(title, ...children) {
  return make("section", { class: "card" }, make("h2", {}, title), ...children);
}

/** @param {Child[]} children */
export function quiet(...children) {
  return make("p", { class: "quiet" }, ...children);
}

/** @param {Parameters} page @param {Child[]} children */
export function link(page, ...children) {
  return make("a", { href: queryText(page) }, ...children);
}

/** @param {string} text */
export function badge(text, isBad = false) {
  return make("span", { class: isBad ? "badge bad" : "badge" }, text);
}

/** Someone's words, which must not reorder those around them. @param {string} text */
export function theirs(text) {
  return make("bdi", {}, text);
}

/** @param {string} title @param {Child[]} below */
export function heading(title, ...below) {
  document.title = `${title} - Leaderboard`;
  return make("div", {}, make("h1", {}, theirs(title)), ...below);
}

/** Rounded down, as a stopwatch does. @param {number} seconds */
export function clock(seconds) {
  const milliseconds = Math.floor(Math.round(seconds * 1e6) / 1000);
  return `${Math.floor(milliseconds / 60000)}:${((milliseconds % 60000) / 1000).toFixed(3).padStart(6, "0")}`;
}

/** @param {number} seconds */
export function gap(seconds) {
  return `${seconds < 0 ? "−" : "+"}${Math.abs(seconds).toFixed(3)}`;
}

/** @param {number} milliseconds */
export function date(milliseconds, withTime = false) {
  return new Date(milliseconds).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: withTime ? "short" : undefined,
  });
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {Category} category */
export function categoryFacts({ track, laps, karts, players }) {
  return quiet(
    theirs(track),
    ` · ${counted(laps, "lap")} · ${counted(karts, "kart")} · ${counted(players, "player")}`,
  );
}

/** @param {Time} time */
export function driver({ player_id, name, witnessed }) {
  return make(
    "span",
    {},
    link({ player: player_id }, theirs(name || player_id)),
    !witnessed && badge("offline"),
  );
}

/** @param {Time} time */
export function timeLink({ run, time_s }) {
  return link({ run }, clock(time_s));
}

/**
 * @template Item
 * @typedef {[title: string, style: string, cell: (item: Item) => Child]} Column A `wide` one is not for phones.
 */

/** @template Item @param {Column<Item>[]} columns @param {Item[]} items @param {(item: Item) => boolean} [isOwn] */
function rows(columns, items, isOwn) {
  return items.map((item) =>
    make(
      "tr",
      { class: isOwn?.(item) ? "own" : "" },
      ...columns.map(([, style, cell]) => make("td", { class: style }, cell(item))),
    ),
  );
}

/** @template Item @param {Column<Item>[]} columns @param {Item[]} items @param {(item: Item) => boolean} [isOwn] */
export function table(columns, items, isOwn) {
  const titles = make("tr", {}, ...columns.map(([title, style]) => make("th", { class: style }, title)));
  return make("table", {}, make("thead", {}, titles), make("tbody", {}, ...rows(columns, items, isOwn)));
}

/** A button that shows why, if what it does fails. @param {string} label @param {() => Promise<void>} action */
export function button(label, action) {
  const element = make("button", { type: "button" }, label);
  const problem = make("p", { class: "problem", role: "alert" });
  element.addEventListener("click", async () => {
    element.toggleAttribute("disabled", true);
    problem.remove();
    await action().catch((error) => {
      problem.textContent = error.message;
      element.after(problem);
    });
    element.toggleAttribute("disabled", false);
  });
  return element;
}

/** Gives `show` the first page, and returns a button for the rest, if there are more.
 * @param {string} path @param {Parameters} parameters @param {(page: Page) => void} show */
export async function pages(path, parameters, show) {
  /** @type {string | null} */
  let after = null;
  const load = async () => {
    /** @type {Page} */
    const page = await get(path, { ...parameters, after });
    show(page);
    after = page.next_after;
    if (!after) more.remove();
  };
  const more = button("More", load);
  await load();
  return after && more;
}

/** A table that grows by a page at a time.
 * @template Item @param {string} path @param {Parameters} parameters @param {(page: Page) => Item[]} itemsOf
 * @param {Column<Item>[]} columns @param {string} ifEmpty */
export async function pagedTable(path, parameters, itemsOf, columns, ifEmpty) {
  const element = table(columns, []);
  const more = await pages(path, parameters, (page) =>
    element.lastElementChild?.append(...rows(columns, itemsOf(page))),
  );
  return element.querySelector("td") ? [element, more] : [quiet(ifEmpty)];
}

/** @param {Time | null} record @returns {Column<Time>[]} */
export function timeColumns(record) {
  return [
    ["#", "rank", ({ rank }) => make("span", { class: rank === 1 ? "first" : "" }, rank?.toLocaleString())],
    ["Player", "", driver],
    ["Time", "figure", timeLink],
    [
      "Gap",
      "figure quiet",
      ({ time_s }) => record && time_s !== record.time_s && gap(time_s - record.time_s),
    ],
    ["Vehicle", "wide", ({ vehicle }) => theirs(vehicle)],
    ["Date", "wide figure", ({ raced_at_ms }) => date(raced_at_ms)],
  ];
}
