import { type KeyedOptions, OnlineSession, type OnlineSettings, openLink } from "kartstep";
import type { Catalog } from "./catalog.js";
import { type Choices, playerName } from "./choices.js";
import type { CupTable } from "./race.js";
import { recall, remember } from "./storage.js";
import { messageOf } from "./text.js";

/** Where to race. With nothing set, a quick match. */
export type Destination = Pick<OnlineSettings, "room" | "ticket" | "openRoom" | "roomOptions">;

export interface Failure {
  /** A connection's `closeReason`, "no_gateway" or "no_link". */
  reason: string;
  text: string;
}

export const roomOfLink = (link: string) => new URL(link).searchParams.get("room") ?? "";

export function linkToRoom(room: string): string {
  const link = new URL(location.href);
  link.search = room && new URLSearchParams({ room }).toString();
  link.hash = "";
  return link.href;
}

/** The seat that this tab held before a reload, unless the address names another room. */
export function savedSeat(): Destination | undefined {
  const { ticket, room } = recall("sessionStorage", "seat");
  return typeof ticket === "string" && room === roomOfLink(location.href) ? { ticket, room } : undefined;
}

export function newRoom(catalog: Catalog, { track, game, laps, teams, bots, vehicle }: Choices): Destination {
  const cup = catalog.programme(track);
  const programme: KeyedOptions =
    cup.length > 1 ? { cup, races: cup.length, vote: true } : { track, races: 0 };
  return {
    openRoom: true,
    roomOptions: { ...programme, game, laps, teams, bots, vehicles: catalog.field(vehicle) },
  };
}

/** Only the site's own file names the gateway, so no link can lead a name or a ticket elsewhere. */
async function findGateway(signal: AbortSignal): Promise<string | undefined> {
  const response = await fetch("config.json", { signal, cache: "no-cache" });
  if (response.status === 404) return undefined;
  const config = (await response.json().catch((error: unknown) => {
    throw new Error(`the site's config.json cannot be read: ${messageOf(error)}`);
  })) as { gateway?: unknown } | null;
  const gateway = config?.gateway;
  return typeof gateway === "string" && gateway ? new URL(gateway, response.url).href : undefined;
}

/** A seat in a server's room, from the first attempt to connect. */
export class OnlineMatch {
  session: OnlineSession | undefined;
  failure: Failure | undefined;
  hasJoined = false;
  readonly #origin: Destination;
  #destination: Destination;
  readonly #left = new AbortController();

  constructor(
    readonly choices: Choices,
    destination: Destination,
  ) {
    this.#origin = destination.ticket ? { room: destination.room } : destination;
    this.#destination = destination;
    this.connect();
  }

  /** With the ticket, if a seat may still be held. */
  connect(): void {
    this.session?.free();
    this.session = this.failure = undefined;
    this.hasJoined = false;
    this.#open().catch((error: unknown) => {
      this.failure = { reason: "no_link", text: messageOf(error) };
    });
  }

  /** As at first, once the room has run its races. */
  playAgain(): void {
    this.#destination = this.#origin;
    this.connect();
  }

  /** Whoever came by a link cannot open the room again. */
  get canPlayAgain(): boolean {
    return !this.#origin.room;
  }

  async #open(): Promise<void> {
    const { signal } = this.#left;
    const gateway = await findGateway(signal);
    if (gateway === undefined) {
      this.failure = { reason: "no_gateway", text: "" };
      return;
    }
    const link = await openLink(gateway, { signal });
    if (signal.aborted) {
      link.close();
      return;
    }
    // A seat that is taken back keeps the vehicle that was chosen in its lobby.
    const vehicles = this.#destination.ticket ? [] : [this.choices.vehicle];
    const player = { name: playerName(this.choices), vehicles, readyManually: true };
    this.session = new OnlineSession(link, { ...player, ...this.#destination });
  }

  update(): void {
    if (!this.session || this.failure) return;
    this.session.update();
    const { ticket, room, isPrivate, closeReason, closeText } = this.session.connection();
    if (ticket && !this.hasJoined) {
      this.hasJoined = true;
      this.#destination = { ticket, room: isPrivate ? room : (this.#origin.room ?? "") };
      keepSeat(this.#destination);
    }
    if (closeReason === "done" && this.session.state().end !== "none") remember("sessionStorage", "seat", {});
    else if (closeReason) this.#fail({ reason: closeReason, text: closeText });
  }

  #fail(failure: Failure): void {
    const { ticket, room, roomOptions } = this.#destination;
    const { vehicle } = this.choices;
    if (ticket && ["bad_seat_secret", "wrong_server_key", "no_such_room"].includes(failure.reason)) {
      // The seat is gone, but there may be a new one.
      this.#destination = { room };
      this.connect();
    } else if (failure.reason === "room_refused" && roomOptions && roomOptions.vehicles !== vehicle) {
      // The server may offer the player's vehicle, and not all that are like it.
      this.#destination = { openRoom: true, roomOptions: { ...roomOptions, vehicles: vehicle } };
      this.connect();
    } else {
      this.failure = failure;
    }
  }

  cup(): CupTable | undefined {
    const { session } = this;
    const cup = session?.cup();
    return session && cup && { ...cup, rows: [...session.cupTeams(), ...session.cupKarts()] };
  }

  leave(): void {
    this.session?.leave();
    this.session?.free();
    this.#left.abort();
    keepSeat({});
  }
}

function keepSeat(seat: Destination): void {
  remember("sessionStorage", "seat", seat);
  history.replaceState(null, "", linkToRoom(seat.room ?? ""));
}
