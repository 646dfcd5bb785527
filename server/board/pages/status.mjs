// Why a run is not ranked, and what a moderator can do about it.
/** @import { Run } from "./api.mjs" */
import { moderate } from "./api.mjs";
import { badge, button, make } from "./parts.mjs";

/** @param {Run} run */
function objectionsTo(run) {
  return [...new Set(run.standings.flatMap((standing) => standing.objections))];
}

/** @param {Run} run */
export function statusBadges(run) {
  return [
    ...objectionsTo(run).map((objection) => badge(objection, true)),
    run.struck && badge("struck", true),
    run.banned && badge("banned", true),
    run.forgiven && badge("forgiven"),
  ];
}

/** @param {Run} run */
export function moderatorsActions(run) {
  const reason = document.createElement("input");
  reason.placeholder = reason.ariaLabel = "A reason, for the log";
  const action = (/** @type {string} */ label, /** @type {{run: number} | {player_id: string}} */ target) =>
    button(label, async () => {
      await moderate({ action: label.toLowerCase(), ...target, reason: reason.value });
      location.reload();
    });
  const isForgivable = objectionsTo(run).some((name) =>
    ["resubmitted", "near-copy", "input-limit"].includes(name),
  );
  return make(
    "div",
    { class: "actions" },
    reason,
    isForgivable && action("Forgive", { run: run.run }),
    (run.struck || run.forgiven) && action("Restore", { run: run.run }),
    !run.struck && action("Strike", { run: run.run }),
    action(run.banned ? "Unban" : "Ban", { player_id: run.player_id }),
  );
}
