// What the player is told about the connection.
import type { OnlineSession } from "kartstep";
import { setShown, setText } from "./dom.js";
import type { Failure, OnlineMatch } from "./online-match.js";
import { capitalised } from "./text.js";

const seatIsHeld = "In a race or a cup your seat is held, and a bot drives until you are back.";

const advice: Partial<Record<string, string>> = {
  no_gateway:
    "This site's config.json names no gateway to a server. You can still race bots and watch replays.",
  no_link: "Check your connection. If it is fine, the site's server is down. Racing bots needs none.",
  link_lost: seatIsHeld,
  timed_out: seatIsHeld,
  no_such_room: "A room closes when everyone has left it. Check the code, or ask for a new link.",
  room_full: "Try again when its race is over.",
  room_refused: "Go back to choose something else, or try a quick match.",
  replaced: "Another tab has taken your seat. Trying again takes it back.",
  bad_token: "This server admits only players with an account, which this page cannot give you.",
};

export const causeOf = ({ text }: Failure) => text && capitalised(text).replace(/\.?$/, ".");

function headingOf({ failure, hasJoined, session }: OnlineMatch): string {
  if (!failure) return session?.state().phase === "loading" ? "Loading" : "Connecting";
  return failure.reason === "no_gateway"
    ? "No online play here"
    : hasJoined
      ? "Disconnected"
      : "Could not join";
}

export function showNotice(match: OnlineMatch): void {
  const { failure, hasJoined } = match;
  const waiting = hasJoined ? "The race starts when everyone has the track." : "";
  const help = failure && advice[failure.reason];
  setText("notice-heading", headingOf(match));
  setText("notice-cause", failure ? causeOf(failure) : "");
  setText("notice-advice", !failure ? waiting : help === seatIsHeld && !hasJoined ? "" : (help ?? ""));
  setText("notice-back", failure ? "Back" : "Cancel");
  setShown("notice-busy", !failure);
  setShown("retry", failure !== undefined && failure.reason !== "no_gateway");
}

export function showReadout(session: OnlineSession | undefined): void {
  setShown("network", session !== undefined);
  if (!session) return;
  const { roundTrip, lossDown, lossUp, rollbackDepth, desyncs } = session.network();
  const loss = Math.round(100 * Math.max(lossDown, lossUp));
  setText("link-kind", session.link.kind);
  setText(
    "network-figures",
    `${Math.round(1000 * roundTrip)} ms · loss ${loss}% · rollback ${rollbackDepth}`,
  );
  setText("desyncs", desyncs);
}
