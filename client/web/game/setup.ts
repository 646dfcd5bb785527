import { type Catalog, cupName, type TrackSummary } from "./catalog.js";
import { type Choices, lapCounts, saveChoices, skills, teamCounts } from "./choices.js";
import { byId, setText } from "./dom.js";
import { titleOf } from "./text.js";
import { addPicker, trackCard, updateCard } from "./widgets.js";

const trophy = "M30 14h40v24a20 20 0 0 1-40 0zM30 22H14q0 22 18 24M70 22h16q0 22-18 24M50 58v26M33 86h34";

const aboutGames: Partial<Record<string, string>> = {
  classic: "Bananas for speed, boosts and oil slicks.",
  balloons: "Collect balloons of one colour for a stronger item.",
  party: "Item boxes, which favour those behind.",
  elimination: "Whoever is last when the clock runs down is out.",
  battle: "Hit the others, and keep your lives.",
};

const classOf = (vehicle: string) => vehicle.slice(0, vehicle.indexOf("/"));

function captionOf({ layout, metres }: TrackSummary): string {
  return layout === "arena"
    ? "Arena"
    : `${layout === "sprint" ? "Sprint, " : ""}${(metres / 1000).toFixed(1)} km`;
}

/** The screen on which a race against bots, or a private room, is set up. */
export class SetupScreen {
  isForRoom = false;
  readonly #updates: (() => void)[] = [];

  constructor(
    readonly catalog: Catalog,
    readonly choices: Choices,
  ) {
    const vehicles = catalog.vehicles.map(({ name }) => name);
    const ofClass = (name: string) => vehicles.filter((vehicle) => classOf(vehicle) === name);
    this.#updates.push(
      addPicker("setup-pickers", "pick-class", "Class", {
        values: () => [...new Set(vehicles.map(classOf))],
        current: () => classOf(choices.vehicle),
        choose: (name) => {
          this.#choose({
            vehicle: ofClass(name).find((one) => one.endsWith("/medium")) ?? ofClass(name)[0] ?? "",
          });
        },
        text: titleOf,
      }),
    );
    const shortTitle = (vehicle: string) => titleOf(vehicle.slice(vehicle.indexOf("/") + 1));
    const hasLaps = () => (catalog.track(choices.track)?.layout ?? "circuit") === "circuit";
    this.#addPicker("vehicle", () => ofClass(classOf(choices.vehicle)), shortTitle);
    this.#addPicker("game", () => catalog.games, titleOf);
    this.#addPicker("laps", () => (hasLaps() ? lapCounts : []), String);
    this.#addPicker("bots", () => skills, titleOf);
    this.#addPicker(
      "teams",
      () => teamCounts,
      (teams) => String(teams || "None"),
    );

    for (const track of catalog.tracks) this.#addCard(track.name, track.outline, captionOf(track));
    this.#addCard(cupName, trophy, `${catalog.programme(cupName).length} races`);
  }

  update(): void {
    setText("setup-heading", this.isForRoom ? "Race friends" : "Race bots");
    setText("go", this.isForRoom ? "Open room" : "Race!");
    setText("setup-about", aboutGames[this.choices.game] ?? "");
    for (const update of this.#updates) update();
  }

  #choose(changes: Partial<Choices>): void {
    saveChoices(Object.assign(this.choices, changes));
    setText("setup-problem", "");
  }

  #addPicker<Key extends keyof Choices>(
    key: Key,
    values: () => Choices[Key][],
    text: (value: Choices[Key]) => string,
  ): void {
    const choose = (value: Choices[Key]) => {
      this.#choose({ [key]: value });
    };
    const current = () => this.choices[key];
    this.#updates.push(
      addPicker("setup-pickers", `pick-${key}`, titleOf(key), { values, current, choose, text }),
    );
  }

  #addCard(track: string, outline: string, caption: string): void {
    const isArena = (name: string) => this.catalog.track(name)?.layout === "arena";
    const card = trackCard(`track-${track}`, titleOf(track), outline, () => {
      // Nobody finishes in an arena, so only a battle has a winner there.
      if (isArena(track)) this.#choose({ game: "battle" });
      else if (isArena(this.choices.track) && this.choices.game === "battle") this.#choose({ game: "party" });
      this.#choose({ track });
    });
    byId("setup-tracks").append(card);
    this.#updates.push(() => {
      updateCard(card.id, this.choices.track === track, caption);
    });
  }
}
