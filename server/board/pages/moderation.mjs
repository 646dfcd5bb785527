/** @import { LogLine, Run, Time } from "./api.mjs" */
/** @import { Child, Column } from "./parts.mjs" */
import { ApiError, get, token } from "./api.mjs";
import {
  button,
  card,
  clock,
  date,
  driver,
  heading,
  link,
  make,
  pagedTable,
  pages,
  quiet,
  theirs,
} from "./parts.mjs";
import { similarityText } from "./run.mjs";
import { moderatorsActions, statusBadges } from "./status.mjs";

/** @type {Column<LogLine>[]} */
const LOG_COLUMNS = [
  [
    "Action",
    "",
    ({ moderator, action, run, player_id, reason }) =>
      make(
        "div",
        {},
        theirs(moderator),
        `: ${action} `,
        run === null ? link({ player: player_id }, theirs(player_id)) : link({ run }, `run ${run}`),
        reason && quiet(theirs(reason)),
      ),
  ],
  ["Date", "figure quiet", ({ at_ms }) => date(at_ms)],
];

/** @param {string} problem */
function signIn(problem) {
  const input = document.createElement("input");
  input.type = "password";
  input.autocomplete = "off";
  input.required = true;
  input.placeholder = input.ariaLabel = "A moderator's token";
  const form = make("form", {}, input, make("button", {}, "Sign in"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    token.set(input.value.trim());
    location.reload();
  });
  return card(
    "Sign in",
    form,
    make("p", { class: "problem" }, problem),
    quiet("The token stays in this tab."),
  );
}

/** @param {string} title @param {Time} time @param {Child[]} more */
function side(title, time, ...more) {
  return card(
    title,
    link({ run: time.run }, make("span", { class: "big" }, clock(time.time_s))),
    make("p", {}, driver(time), ...more),
    quiet(date(time.raced_at_ms, true)),
  );
}

/** @param {Run} run */
function flaggedCard(run) {
  const original = run.similar_to?.original;
  return make(
    "section",
    { class: "card" },
    make(
      "div",
      { class: "pair" },
      side("Flagged", run, ...statusBadges(run)),
      original && side("Original", original),
    ),
    quiet(
      similarityText(run),
      " ",
      link({ run: run.run }, original ? "Watch them together." : "See its inputs."),
    ),
    moderatorsActions(run),
  );
}

export async function moderationPage() {
  const title = heading("Moderation");
  if (!token.get()) return [title, signIn("")];
  try {
    await get("moderation/log", { limit: 1 });
  } catch (error) {
    token.forget();
    return [title, signIn(error instanceof ApiError ? `Refused: ${error.message}.` : "That is not a token.")];
  }
  const flagged = make("div", { class: "stack" });
  const more = await pages("moderation/flagged", { limit: 10 }, (page) =>
    flagged.append(...page.runs.map(flaggedCard)),
  );
  const log = await pagedTable(
    "moderation/log",
    { limit: 20 },
    (page) => page.lines,
    LOG_COLUMNS,
    "Nothing has been done yet.",
  );
  const signOut = button("Sign out", async () => {
    token.forget();
    location.reload();
  });
  return [
    title,
    flagged.hasChildNodes() ? flagged : card("Flagged runs", quiet("None is waiting.")),
    more,
    card("Log", ...log),
    signOut,
  ];
}
