/** Children that are strings become text, never markup. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Leaves the page alone if the text is the same, as it is in most frames. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Such as 1:07.250. */
export function clockText(seconds: number): string {
  const milliseconds = Math.round(Math.abs(seconds) * 1000);
  const rest = ((milliseconds % 60_000) / 1000).toFixed(3).padStart(6, "0");
  return `${seconds < 0 && milliseconds > 0 ? "−" : ""}${Math.floor(milliseconds / 60_000)}:${rest}`;
}

export function gapText(seconds: number | undefined): string {
  if (seconds === undefined) return "";
  return `${seconds <= -0.005 ? "−" : "+"}${Math.abs(seconds).toFixed(2)}`;
}
