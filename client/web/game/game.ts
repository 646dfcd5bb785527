import { KartstepError, type RaceEvent } from "kartstep";
import { Backdrop } from "./backdrop.js";
import { Catalog } from "./catalog.js";
import { loadChoices } from "./choices.js";
import { byId, inputById, onClick, setShown, setText } from "./dom.js";
import { Hud } from "./hud.js";
import { Gamepads } from "./input/gamepads.js";
import { controlsOf } from "./input/intent.js";
import { Keyboard } from "./input/keyboard.js";
import { type Command, focusFirst, listenForCommands, navigate } from "./input/navigation.js";
import { TouchControls } from "./input/touch.js";
import { LobbyScreen } from "./lobby.js";
import { causeOf, showNotice, showReadout } from "./network.js";
import { OfflineMatch } from "./offline-match.js";
import { type Destination, newRoom, OnlineMatch, roomOfLink, savedSeat } from "./online-match.js";
import { bindProfile, enteredRoom } from "./profile.js";
import { isOver, type Race, readRace } from "./race.js";
import { closeReplay, replayUrl, saveReplay, showReplay } from "./replays.js";
import { showResults } from "./results.js";
import { SetupScreen } from "./setup.js";
import { Sound } from "./sound.js";
import { Stage } from "./stage.js";
import { capitalised } from "./text.js";

/** Each is the id of a section of the page. The player opens a menu; the others follow from the match. */
type Menu = "title" | "setup" | "join" | "help" | "pause" | "watch";
type Screen = Menu | "notice" | "lobby" | "race" | "results";

/** Between the player's finish and the results. */
const finishSeconds = 2.5;
/** Without animation frames, as on a slow machine or in a hidden tab, the game steps this often. */
const stepMs = 33;
/** Offline, a longer hiccup slows the race instead of skipping through it. */
const stepSecondsMax = 0.25;

/** The frame loop, and the way from screen to screen. */
export class Game {
  readonly #catalog = new Catalog();
  readonly #choices = loadChoices(this.#catalog);
  readonly #stage = new Stage(this.#choices.quality);
  readonly #backdrop = new Backdrop(this.#catalog, this.#choices);
  readonly #setup = new SetupScreen(this.#catalog, this.#choices);
  readonly #lobby = new LobbyScreen(this.#catalog);
  readonly #hud = new Hud();
  readonly #sound = new Sound(() => this.#choices.isMuted);
  readonly #keyboard = new Keyboard(() => this.#screen === "race", this.#drive.bind(this));
  readonly #touch = new TouchControls(this.#drive.bind(this));
  readonly #gamepads = new Gamepads();

  #match: OfflineMatch | OnlineMatch | undefined;
  #race: Race | undefined;
  #menu: Menu | undefined = "title";
  #screen: Screen | undefined;
  #steppedAtMs = performance.now();
  #overSeconds = 0;
  #hasLeftResults = false;
  #stopCause = "";

  run(): void {
    this.#bindButtons();
    bindProfile(this.#choices, () => {
      this.#stage.setQuality(this.#choices.quality);
    });
    listenForCommands(this.#obey.bind(this));
    addEventListener("blur", this.#letGo.bind(this));
    document.addEventListener("visibilitychange", () => {
      if (document.hidden && this.#screen === "race" && this.#match instanceof OfflineMatch)
        this.#menu = "pause";
      this.#letGo();
    });

    const seat = savedSeat();
    inputById("join-code").value = roomOfLink(location.href);
    if (seat) this.#goOnline(seat);
    else if (roomOfLink(location.href)) this.#menu = "join";

    this.#step();
    const frame = () => {
      requestAnimationFrame(frame);
      this.#step();
      if (this.#screen !== "watch") this.#stage.draw(this.#screen === "race");
    };
    requestAnimationFrame(frame);
    setInterval(() => {
      if (performance.now() - this.#steppedAtMs >= stepMs) this.#step();
    }, stepMs / 2);
  }

  #bindButtons(): void {
    const offline = () => (this.#match instanceof OfflineMatch ? this.#match : undefined);
    const online = () => (this.#match instanceof OnlineMatch ? this.#match : undefined);
    const opening = (menu: Menu | undefined) => () => (this.#menu = menu);
    const settingUp = (isForRoom: boolean) => () => {
      this.#setup.isForRoom = isForRoom;
      this.#menu = "setup";
    };
    const quit = this.#quit.bind(this);
    const actions: Record<string, () => unknown> = {
      "race-bots": settingUp(false),
      "open-room": settingUp(true),
      "quick-match": this.#goOnline.bind(this, {}),
      "enter-code": opening("join"),
      "title-help": opening("help"),
      "setup-back": opening("title"),
      go: this.#go.bind(this),
      "join-back": opening("title"),
      "notice-back": quit,
      retry: () => online()?.connect(),
      "lobby-leave": quit,
      "open-pause": opening("pause"),
      resume: opening(undefined),
      restart: () => {
        offline()?.restart();
        this.#menu = undefined;
      },
      "end-race": () => {
        online()?.session?.endRace();
        this.#menu = undefined;
      },
      "pause-help": opening("help"),
      quit,
      "help-back": () => (this.#menu = this.#match ? "pause" : "title"),
      "results-quit": quit,
      continue: () => this.#wayOn()?.take(),
      "save-replay": () => {
        const match = offline();
        if (match) saveReplay(match.session.encodeReplay(), match.track);
      },
      "watch-replay": () => {
        const match = offline();
        if (match) showReplay(replayUrl(match.session.encodeReplay()), this.#race?.own.index);
        this.#menu = "watch";
      },
      "watch-back": () => {
        closeReplay();
        this.#menu = undefined;
      },
    };
    for (const [id, action] of Object.entries(actions)) {
      onClick(id, () => {
        action();
        this.#step();
      });
    }
    byId("join-form").addEventListener("submit", (event) => {
      event.preventDefault();
      if (enteredRoom()) this.#goOnline({ room: enteredRoom() });
    });
  }

  #go(): void {
    if (this.#setup.isForRoom) {
      this.#goOnline(newRoom(this.#catalog, this.#choices));
      return;
    }
    try {
      this.#match = new OfflineMatch(this.#catalog, this.#choices);
      this.#menu = undefined;
    } catch (error) {
      if (!(error instanceof KartstepError)) throw error;
      setText("setup-problem", capitalised(error.message));
    }
  }

  #goOnline(destination: Destination): void {
    this.#match ??= new OnlineMatch(this.#choices, destination);
    this.#menu = undefined;
  }

  #quit(): void {
    this.#match?.leave();
    this.#match = undefined;
    this.#menu = "title";
  }

  #obey(command: Command): void {
    if (command === "mute") byId("mute").click();
    else if (this.#screen === "race") this.#menu = command === "menu" ? "pause" : this.#menu;
    else if (this.#screen) navigate(byId(this.#screen), command);
  }

  #letGo(): void {
    this.#keyboard.release();
    this.#touch.release();
    this.#drive();
  }

  /** Also called as a key or a finger moves, so that an input does not wait for a frame. */
  #drive(): void {
    const isDriving = this.#screen === "race" && !document.hidden;
    const intents = isDriving ? [this.#keyboard.read(), ...this.#touch.read(), ...this.#gamepads.read()] : [];
    if (this.#race) this.#match?.session?.setInput(controlsOf(intents, this.#race.own.model));
  }

  #step(): void {
    // First, since a command may press a button, which steps too.
    for (const command of this.#gamepads.takeCommands()) this.#obey(command);
    const nowMs = performance.now();
    const seconds = Math.min((nowMs - this.#steppedAtMs) / 1000, stepSecondsMax);
    this.#steppedAtMs = nowMs;

    this.#drive();
    const events = this.#advance(seconds);
    const screen = this.#chooseScreen();
    this.#updateScreen(screen, events, seconds);
    if (screen !== this.#screen) {
      if (this.#screen) setShown(this.#screen, false);
      setShown(screen, true);
      setShown("open-pause", screen === "race");
      document.body.dataset.screen = this.#screen = screen;
      focusFirst(byId(screen));
    } else if (["notice", "results"].includes(screen) && document.activeElement === document.body) {
      // Their main button comes later than they do.
      focusFirst(byId(screen));
    }
    this.#sound.update(screen === "race" ? this.#race : undefined, events);
    if (screen !== "watch") this.#updateStage(screen, events, seconds);
  }

  #advance(seconds: number): RaceEvent[] {
    const match = this.#match;
    if (match instanceof OnlineMatch) match.update();
    else if (!this.#menu) match?.session.update(seconds);

    const race = match?.session && readRace(match.session);
    const isSameRace = race?.session === this.#race?.session && race?.state.race === this.#race?.state.race;
    if (!isSameRace) {
      this.#overSeconds = 0;
      this.#hasLeftResults = false;
    }
    if (race && isOver(race)) this.#overSeconds += seconds;
    this.#race = race;
    if (match instanceof OfflineMatch && this.#overSeconds > finishSeconds && !this.#menu) {
      match.finish();
      this.#race = readRace(match.session);
      match.session.takeEvents();
    }

    const events = match?.session?.takeEvents() ?? [];
    const ended = events.findLast((event) => event.kind === "raceEnded");
    if (ended) this.#stopCause = new TextDecoder().decode(ended.data);
    return events;
  }

  #chooseScreen(): Screen {
    const match = this.#match;
    const raceScreen = this.#overSeconds > finishSeconds ? "results" : "race";
    if (!(match instanceof OnlineMatch)) return this.#menu ?? raceScreen;

    const phase = match.session?.state().phase;
    const hasResults = this.#race !== undefined && this.#race.state.end !== "none" && !this.#hasLeftResults;
    let screen: Screen = "notice";
    if (phase === "racing" || phase === "results") screen = raceScreen;
    else if (phase === "lobby") screen = hasResults ? "results" : "lobby";
    else if (phase === "closed" && hasResults) screen = raceScreen;
    // A menu must not hide the end of a race, or of the connection.
    if (screen !== "race") this.#menu = undefined;
    return this.#menu ?? screen;
  }

  #updateScreen(screen: Screen, events: RaceEvent[], seconds: number): void {
    const match = this.#match;
    const online = match instanceof OnlineMatch ? match : undefined;
    showReadout(online?.hasJoined ? online.session : undefined);
    if (screen === "setup") this.#setup.update();
    if (screen === "notice" && online) showNotice(online);
    if (screen === "lobby" && online?.session) this.#lobby.update(online.session);
    if (screen === "race" && this.#race) this.#hud.update(this.#race, events, seconds);
    if (screen === "pause") {
      setText("pause-heading", online ? "The race goes on" : "Paused");
      setShown("restart", !online);
      setShown(
        "end-race",
        this.#race?.state.phase === "racing" && online?.session?.connection().isHost === true,
      );
    }
    if (screen === "results" && this.#race) {
      const wayOn = this.#wayOn();
      showResults(this.#race, match?.cup(), this.#stopCause);
      setText("results-problem", online?.failure ? `Disconnected. ${causeOf(online.failure)}` : "");
      setText("results-quit", online ? "Leave" : "Menu");
      setShown("watch-replay", !online);
      setShown("save-replay", !online);
      setShown("continue", wayOn !== undefined);
      setText("continue", wayOn?.text ?? "");
    }
  }

  /** What the results' main button does. */
  #wayOn(): { text: string; take: () => unknown } | undefined {
    const match = this.#match;
    if (match instanceof OfflineMatch) {
      return { text: match.hasNextRace ? "Next race" : "Race again", take: match.next.bind(match) };
    }
    const phase = match?.session?.state().phase;
    if (match?.failure) return { text: "Try again", take: match.connect.bind(match) };
    if (phase === "lobby") {
      const startsIn = match?.session?.lobby()?.startsIn ?? -1;
      const text = `To the lobby${startsIn < 0 ? "" : ` (${Math.ceil(startsIn)})`}`;
      return { text, take: () => (this.#hasLeftResults = true) };
    }
    if (phase === "closed" && match?.canPlayAgain)
      return { text: "Race again", take: match.playAgain.bind(match) };
    return undefined;
  }

  #updateStage(screen: Screen, events: RaceEvent[], seconds: number): void {
    const race = this.#race;
    if (race && screen !== "lobby") {
      this.#stage.show(race.session, events, race.own.index, isOver(race) ? "orbit" : "chase");
    } else if (!document.hidden) {
      const lobby = this.#match instanceof OnlineMatch ? this.#match.session?.lobby() : undefined;
      const session = this.#backdrop.update(seconds, lobby?.trackName);
      this.#stage.show(session, session.takeEvents(), 0, screen === "setup" ? "orbit" : "chase");
    }
  }
}
