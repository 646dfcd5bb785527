import { type Child, byId, element, fill, setText, svg } from "./dom.js";

export interface PickerSource<Value> {
  values(): readonly Value[];
  current(): Value;
  choose(value: Value): void;
  text(value: Value): string;
}

/** Adds a "‹ value ›" row, and gives the function that brings it up to date. With no values it is hidden. */
export function addPicker<Value>(parentId: string, id: string, label: string, source: PickerSource<Value>) {
  const shown = element("b");
  const arrow = (step: number) => {
    const made = element("span", step < 0 ? "previous" : "next", step < 0 ? "‹" : "›");
    made.addEventListener("click", () => {
      const values = source.values();
      const value = values.at((values.indexOf(source.current()) + step) % values.length);
      if (value !== undefined) source.choose(value);
    });
    return made;
  };
  const picker = element("div", "picker", element("span", "label", label), arrow(-1), shown, arrow(1));
  Object.assign(picker, { id, tabIndex: 0, role: "spinbutton", ariaLabel: label });
  byId(parentId).append(picker);
  return () => {
    const text = source.text(source.current());
    picker.toggleAttribute("hidden", source.values().length === 0);
    picker.classList.toggle("fixed", source.values().length === 1);
    if (picker.ariaValueText !== text) picker.ariaValueText = text;
    setText(shown, text);
  };
}

export function trackCard(id: string, title: string, outline: string, choose: () => void): HTMLElement {
  const card = element("button", "card", svg("0 0 100 100", { d: outline }));
  card.append(element("b", "", title), element("small"));
  card.id = id;
  card.addEventListener("click", choose);
  return card;
}

export function updateCard(id: string, isChosen: boolean, caption: string): void {
  const card = byId(id);
  if (card.ariaPressed !== String(isChosen)) card.ariaPressed = String(isChosen);
  if (card.lastElementChild) setText(card.lastElementChild, caption);
}

export interface DriverRow {
  place: string | number;
  colour: string;
  name: string;
  cells: (string | number)[];
  className: string;
}

/** `titles` are those of the name and the cells. Columns with the class "extra" give way on a small screen. */
export function fillDrivers(
  id: string,
  titles: string[],
  rows: DriverRow[],
  extraTitles: string[] = [],
): void {
  const classOf = (cell: number) => (extraTitles.includes(titles[cell + 1] ?? "") ? "extra" : "");
  const hasTitles = titles.length > 0 && rows.length > 0;
  fill<string[] | DriverRow>(id, hasTitles ? [titles, ...rows] : rows, (row) => {
    if (Array.isArray(row)) {
      const cells = row.map((title, index) => element("th", index ? classOf(index - 1) : "driver", title));
      return element("tr", "", element("th"), ...cells);
    }
    const driver = element("td", "driver", row.name);
    driver.style.setProperty("--colour", row.colour);
    const cells: Child[] = row.cells.map((cell, index) => element("td", classOf(index), String(cell)));
    return element("tr", row.className, element("td", "place", String(row.place)), driver, ...cells);
  });
}
