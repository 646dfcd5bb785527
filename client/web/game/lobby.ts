import { KartstepError, type Lobby, type Member, type OnlineSession } from "kartstep";
import { kartColour } from "kartstep/scene";
import type { Catalog } from "./catalog.js";
import { byId, fill, onClick, setShown, setText } from "./dom.js";
import { linkToRoom } from "./online-match.js";
import { capitalised, teamName, titleOf } from "./text.js";
import { addPicker, fillDrivers, trackCard, updateCard } from "./widgets.js";

const flag = "M26 90V12h52L64 32l14 20H26";

export class LobbyScreen {
  #session: OnlineSession | undefined;
  #lobby: Lobby | undefined;
  #own: Member | undefined;
  readonly #pickers: (() => void)[];

  constructor(readonly catalog: Catalog) {
    this.#pickers = [
      addPicker("lobby-pickers", "lobby-vehicle", "Vehicle", {
        values: () => this.#lobby?.vehicles ?? [],
        current: () => this.#lobby?.vehicles[this.#own?.vehicles[0] ?? 0] ?? "",
        choose: (vehicle) => {
          this.#ask((session) => {
            session.chooseVehicles([vehicle]);
          });
        },
        text: titleOf,
      }),
      addPicker("lobby-pickers", "lobby-team", "Team", {
        values: () => Array.from({ length: this.#lobby?.teams ?? 0 }, (_, index) => index + 1),
        current: () => this.#own?.teams[0] ?? 0,
        choose: (team) => {
          this.#ask((session) => {
            session.chooseTeams([team]);
          });
        },
        text: teamName,
      }),
    ];
    onClick("ready", () => {
      this.#ask((session) => {
        session.setReady(!this.#own?.ready);
      });
    });
    onClick("start-race", () => {
      this.#ask((session) => {
        session.startRace();
      });
    });
    onClick("copy-link", () => void copyLink());
  }

  #ask(request: (session: OnlineSession) => void): void {
    setText("lobby-problem", "");
    try {
      if (this.#session) request(this.#session);
    } catch (error) {
      if (!(error instanceof KartstepError)) throw error;
      setText("lobby-problem", capitalised(error.message));
    }
  }

  update(session: OnlineSession): void {
    const lobby = session.lobby();
    if (!lobby) return;
    const members = session.members();
    const { room, isPrivate, isHost } = session.connection();
    this.#session = session;
    this.#lobby = lobby;
    this.#own = members.find((member) => member.local);

    const cup = session.cup();
    const round = cup ? `Cup race ${lobby.race}${cup.races ? ` of ${cup.races}` : ""}` : "";
    const rules = [round, titleOf(lobby.game), lobby.laps > 1 ? `${lobby.laps} laps` : ""];
    setText("lobby-track", titleOf(lobby.trackName));
    setText("lobby-rules", rules.filter(Boolean).join(" · "));
    showMembers(lobby, members, isHost);

    setShown("invite", isPrivate);
    setText("room-code", room);
    setText("room-link", linkToRoom(room));
    setShown("start-race", isHost);
    byId("ready").classList.toggle("main", !isHost);
    setText("ready", this.#own?.ready ? "Not ready" : "Ready");
    for (const update of this.#pickers) update();
    this.#showVotes(session, lobby);
  }

  #showVotes(session: OnlineSession, lobby: Lobby): void {
    const tracks = lobby.hasVote ? session.lobbyTracks() : [];
    const open = tracks.flatMap(({ name, isOpen }, index) => (isOpen ? [{ name, index }] : []));
    setShown("vote-heading", open.length > 0);
    fill("votes", open, ({ name, index }) =>
      trackCard(`vote-${index}`, titleOf(name), this.catalog.track(name)?.outline ?? flag, () => {
        this.#ask((current) => {
          current.vote(index);
        });
      }),
    );
    for (const { index } of open) {
      const votes = tracks[index]?.votes ?? 0;
      updateCard(`vote-${index}`, this.#own?.vote === index, `${votes} vote${votes === 1 ? "" : "s"}`);
    }
  }
}

function showMembers(lobby: Lobby, members: Member[], isHost: boolean): void {
  const seats = members.flatMap((member) =>
    Array.from(member.vehicles, (vehicle, seat) => ({ member, vehicle, seat })),
  );
  const rows = seats.map(({ member, vehicle, seat }, kart) => ({
    place: member.isHost ? "★" : "",
    colour: kartColour(kart, member.teams[seat] ?? 0),
    name: member.name || "Guest",
    cells: [
      titleOf(lobby.vehicles[vehicle] ?? ""),
      !member.connected ? "Away" : member.ready ? "Ready" : "Choosing",
    ],
    className: `${member.local ? "own" : ""} ${member.ready ? "ready" : ""}`,
  }));
  fillDrivers("members", ["Driver", "Vehicle", ""], rows);

  const start =
    lobby.startsIn >= 0
      ? `It starts when all are ready, or in ${Math.ceil(lobby.startsIn)} s.`
      : isHost
        ? "Start when your friends are here: bots take the rest."
        : members.some((member) => member.isHost)
          ? "The host ★ starts the race."
          : "Waiting for more players.";
  setText("lobby-seats", `${seats.length} of ${lobby.seats} seats taken. ${start}`);
}

async function copyLink(): Promise<void> {
  try {
    await navigator.clipboard.writeText(byId("room-link").textContent);
    setText("copy-link", "Copied");
  } catch {
    // A page that came by plain HTTP has no clipboard.
    getSelection()?.selectAllChildren(byId("room-link"));
    setText("copy-link", "Copy it below");
  }
  setTimeout(() => {
    setText("copy-link", "Copy link");
  }, 2500);
}
