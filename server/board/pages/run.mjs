/** @import { Category, Run, Time } from "./api.mjs" */
/** @import { Column } from "./parts.mjs" */
import { categoryPath, fileAddress, get, token } from "./api.mjs";
import {
  card,
  clock,
  date,
  driver,
  gap,
  heading,
  link,
  make,
  quiet,
  table,
  theirs,
  timeLink,
} from "./parts.mjs";
import { moderatorsActions, statusBadges } from "./status.mjs";

/** @type {Record<string, string>} */
const INPUT_LABELS = {
  taps: "Most taps in a second",
  steady_taps: "Most evenly spaced taps in a row",
  stick_positions: "Positions of the stick",
  stick_moves: "Most moves of it in a second",
  stick_reversals: "Most reversals in a second",
};

/** The viewer if the board has one, and else the plot. @param {Run} run @param {Time | null} ghost */
async function picture(run, ghost) {
  /** @type {{has_viewer: boolean, trusted_keys: string[]}} */
  const board = await get("board");
  if (!board.has_viewer) {
    const src = await fileAddress(`runs/${run.run}/plot`);
    const plot = make("img", { class: "plot", src, alt: "The run's line and speed" });
    // Opened by itself, a blob would not have the policy that the board sends with its plots.
    return [src.startsWith("blob:") ? plot : make("a", { href: src }, plot)];
  }
  document.head.append(make("script", { type: "module", src: "kartstep-replay.js" }));
  const viewer = make("kartstep-replay", {
    src: await fileAddress(`runs/${run.run}/replay`),
    kart: run.kart,
    track: `v1/tracks/${run.track_hash}`,
    "trusted-keys": board.trusted_keys.join(" "),
    autoplay: "",
    ...(ghost && { ghost: await fileAddress(`runs/${ghost.run}/replay`), "ghost-kart": ghost.kart }),
  });
  return [viewer, ghost && quiet("The ghost is ", timeLink(ghost), " by ", driver(ghost), ".")];
}

/** @param {string} title @param {number[]} times @param {number[] | undefined} others */
function timesCard(title, times, others) {
  /** @type {Column<[number, number]>[]} */
  const columns = [
    ["#", "quiet", ([index]) => String(index + 1)],
    ["Time", "figure", ([, time]) => clock(time)],
  ];
  if (others) {
    columns.push([
      "Gap",
      "figure",
      ([index, time]) => {
        const behind = time - (others[index] ?? time);
        return make("span", { class: behind > 0 ? "behind" : "ahead" }, gap(behind));
      },
    ]);
  }
  return times.length > 0 && card(title, table(columns, [...times.entries()]));
}

/** @param {Run} run */
function inputsCard({ inputs }) {
  /** @type {Column<[string, number]>[]} */
  const columns = [
    ["", "", ([key]) => INPUT_LABELS[key] ?? key],
    ["", "figure", ([, value]) => String(value)],
  ];
  const element = table(columns, Object.entries(inputs));
  element.firstElementChild?.remove();
  return card("Inputs", element);
}

/** @param {Run} run */
export function similarityText({ similar_to }) {
  return similar_to?.same_path
    ? "It drove exactly the path of an earlier run."
    : similar_to && `It repeats ${Math.floor(100 * similar_to.share)}% of the steering of an earlier run.`;
}

/** @param {string} id */
export async function runPage(id) {
  /** @type {Run} */
  const run = await get(`runs/${encodeURIComponent(id)}`);
  /** @type {Category[]} */
  const categories = await Promise.all(run.standings.map(({ category }) => get(categoryPath(category))));
  const original = run.similar_to?.original;
  const other =
    original ?? categories.map(({ record }) => record).find((record) => record && record.run !== run.run);
  /** @type {Run | null} */
  const ghost = other ? await get(`runs/${other.run}`) : null;

  const standings = categories.map(({ name, title, players }, index) => {
    const { rank, ranked } = run.standings[index] ?? {};
    const place = rank
      ? `#${rank.toLocaleString()} of ${players.toLocaleString()}`
      : ranked
        ? "Not their best"
        : "Not ranked";
    return make("p", {}, `${place} in `, link({ category: name }, theirs(title)));
  });
  const download = {
    class: "button",
    href: await fileAddress(`runs/${run.run}/replay`),
    download: `run-${run.run}.ksr`,
  };
  return [
    heading(
      clock(run.time_s),
      make("p", {}, driver(run), ...statusBadges(run)),
      quiet(theirs(run.vehicle), ` · ${date(run.raced_at_ms, true)}`),
      ...standings,
      run.similar_to && quiet(similarityText(run), " ", original && link({ run: original.run }, "See it.")),
    ),
    token.get() && card("Moderate", moderatorsActions(run)),
    ...(await picture(run, ghost)),
    make(
      "div",
      { class: "cards" },
      timesCard("Laps", run.lap_times_s, ghost?.lap_times_s),
      timesCard("Splits", run.splits_s, ghost?.splits_s),
      inputsCard(run),
    ),
    make("a", download, "Download the replay, to race its ghost"),
  ];
}
