import type { WebSocket } from "ws";
import type { GatewayMessage } from "../gateway_link.js";

/** Why a link is refused or closed: the label in the metrics, and what the player reads. */
const reasonTexts = {
  origin: "The gateway does not take players from this site.",
  no_such_server: "The gateway has no server of that name.",
  draining: "The gateway is closing. Try again in a moment.",
  full: "The gateway is full. Try again later.",
  link_rate: "Too many are connecting. Try again in a moment.",
  address_count: "Too many have connected from your network. Try again in a minute.",
  address_rate: "Too many are connecting from your network. Try again in a few seconds.",
  no_server: "The game's server is not running.",
  silent: "The connection was silent for too long.",
  flood: "The gateway was sent too much.",
  bad_message: "The gateway was sent something that it does not understand.",
  shutting_down: "The gateway shut down.",
  left: "The link was closed.",
} as const;

export type Reason = keyof typeof reasonTexts;

export function tell(socket: WebSocket, message: GatewayMessage): void {
  socket.send(JSON.stringify(message));
}

/** The reason goes in a message, since a page cannot read why an upgrade failed. */
export function dismiss(socket: WebSocket, reason: Reason): void {
  tell(socket, { type: "closed", reason: reasonTexts[reason] });
  socket.close();
  // A client that goes on sending is not read while its time to close runs out.
  let allowance = 100;
  for (const event of ["message", "ping", "pong"]) {
    socket.on(event, () => {
      if (--allowance === 0) socket.pause();
    });
  }
}
