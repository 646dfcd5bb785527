// Strings become text nodes here, and never markup.

export type Child = Node | string;

export function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

export const inputById = (id: string) => byId(id) as HTMLInputElement;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function svg(viewBox: string, ...paths: Record<string, string>[]): SVGElement {
  const make = (tag: string, attributes: Record<string, string>) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    return made;
  };
  const picture = make("svg", { viewBox, "aria-hidden": "true" });
  picture.append(...paths.map((path) => make("path", path)));
  return picture;
}

export function onClick(id: string, action: () => void): void {
  byId(id).addEventListener("click", action);
}

// The next three are called in every frame, and touch the page only when something has changed.

export function setText(target: string | Element, text: string | number): void {
  const node = typeof target === "string" ? byId(target) : target;
  if (node.textContent !== String(text)) node.textContent = String(text);
}

export function setShown(id: string, isShown: boolean): void {
  byId(id).toggleAttribute("hidden", !isShown);
}

const filledFrom = new Map<string, string>();

export function fill<Item>(id: string, items: Item[], render: (item: Item, index: number) => Child): void {
  const key = JSON.stringify(items);
  if (filledFrom.get(id) === key) return;
  filledFrom.set(id, key);
  byId(id).replaceChildren(...items.map(render));
}
