import { assignmentsOf, type KeyedOptions, listOf, unsigned, withFlags } from "./conversions.js";
import * as c from "./generated/calls.js";
import * as t from "./generated/types.js";
import type { Link } from "./link.js";
import { Session } from "./session.js";

const updateIntervalMs = 8;
/** Datagrams this soon after an update wait for the next. With an update for each, a backlog would feed itself. */
const restMs = 4;
const updateSecondsMax = 3600;

export type OnlineSettings = Omit<t.OnlineOptions, "flags" | "roomOptions"> & {
  [Flag in "spectate" | "readyManually" | "openRoom"]?: boolean;
} & {
  /** For `openRoom`, such as `{ cup: ["meadow", "dunes"], laps: 2 }`. */
  roomOptions?: KeyedOptions;
};

/**
 * A seat in a server's room. It updates itself on a timer and as datagrams come, so that neither a slow frame
 * nor a hidden tab, whose timers stall, makes inputs late. Still call `update` before drawing.
 */
export class OnlineSession extends Session {
  readonly #timer: ReturnType<typeof setInterval>;
  #updatedAtMs = performance.now();
  #restsUntilMs = 0;
  #lostBecause: string | undefined;

  /** It takes the link over, and closes it when it is closed or freed. */
  constructor(
    readonly link: Link,
    settings: OnlineSettings = {},
  ) {
    super(open(link, settings));
    link.onDatagram = (datagram) => {
      c.sessionPutDatagram(this, datagram);
      if (performance.now() >= this.#restsUntilMs) this.update();
    };
    link.onLost = (reason) => {
      // The server's own reason may be among the datagrams that wait.
      this.update();
      if (this.state().phase === "closed") return;
      this.#lostBecause = reason;
      this.leave();
    };
    this.#timer = setInterval(this.update.bind(this), updateIntervalMs);
    this.update();
  }

  override update(): void {
    const nowMs = performance.now();
    super.update(Math.min((nowMs - this.#updatedAtMs) / 1000, updateSecondsMax));
    this.#updatedAtMs = nowMs;
    for (const datagram of listOf(() => c.sessionTakeDatagram(this))) this.link.send(datagram);
    if (this.link.onDatagram && this.state().phase === "closed") this.#disconnect();
    this.#restsUntilMs = performance.now() + restMs;
  }

  #disconnect(): void {
    clearInterval(this.#timer);
    this.link.onDatagram = this.link.onLost = undefined;
    this.link.close();
  }

  /** It tells the server nothing, so the seats stay for the ticket: see `leave`. */
  override free(): void {
    if (this.link.onDatagram) this.#disconnect();
    super.free();
  }

  /** Tells the server at once, and closes. In a lobby the seats are freed; in a race, bots take them over. */
  leave(): void {
    c.sessionLeave(this);
    this.update();
  }

  /** If the link was lost, `closeReason` is "link_lost". */
  connection(): t.Connection {
    const connection = c.sessionGetConnection(this);
    return this.#lostBecause === undefined
      ? connection
      : { ...connection, closeReason: "link_lost", closeText: this.#lostBecause };
  }

  network(): t.Network {
    return c.sessionGetNetwork(this);
  }

  /** Makes the network worse. Each direction gets `delay` and `jitter` in seconds, and loses the share `loss`. */
  impair({ delay = 0, jitter = 0, loss = 0 }): void {
    c.sessionImpair(this, delay, jitter, loss);
  }

  lobby(): t.Lobby | undefined {
    return c.sessionGetLobby(this);
  }

  members(): t.Member[] {
    return listOf((index) => c.sessionGetMember(this, index));
  }

  lobbyTracks(): t.LobbyTrack[] {
    return listOf((index) => c.sessionGetLobbyTrack(this, index));
  }

  /** Dealt round the seats. Only in the lobby, as are the next four. */
  chooseVehicles(names: readonly string[]): void {
    c.sessionChooseVehicles(this, names);
  }

  /** From 1, or 0 for any. */
  chooseTeams(teams: readonly number[]): void {
    // 257 must not wrap round to team 1.
    c.sessionChooseTeams(
      this,
      Uint8Array.from(teams, (team) => Math.min(unsigned(team), 255)),
    );
  }

  /** For an index among `lobbyTracks`. */
  vote(track: number): void {
    c.sessionVote(this, track);
  }

  setReady(ready: boolean): void {
    c.sessionSetReady(this, ready);
  }

  /** For the host: the race starts, whoever is missing or not ready. */
  startRace(): void {
    c.sessionStartRace(this);
  }

  /** For the host: the race ends as it stands, and the room goes on. */
  endRace(): void {
    c.sessionEndRace(this);
  }

  cup(): t.Cup | undefined {
    return c.sessionGetCup(this);
  }

  /** From the leader. */
  cupKarts(): t.CupStanding[] {
    return listOf((index) => c.sessionGetCupKart(this, index));
  }

  cupTeams(): t.CupStanding[] {
    return listOf((index) => c.sessionGetCupTeam(this, index));
  }

  /** To the game's own code on the server, reliably and in order. */
  sendMessage(bytes: Uint8Array): void {
    c.sessionSendMessage(this, bytes);
  }
}

function open(link: Link, settings: OnlineSettings): number {
  try {
    const options = withFlags({ ...settings, ownTransport: true }, t.OnlineFlag);
    return c.sessionOpenOnline({ ...options, roomOptions: assignmentsOf(settings.roomOptions) });
  } catch (error) {
    link.close();
    throw error;
  }
}
