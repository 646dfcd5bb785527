// Menus by keys and by gamepad. The browser's focus is the cursor.

const directions = { left: [-1, 0], right: [1, 0], up: [0, -1], down: [0, 1] } as const;

export type Command = keyof typeof directions | "accept" | "back" | "menu" | "mute";

const keyCommands: Partial<Record<string, Command>> = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
  Escape: "menu",
  m: "mute",
};

export function listenForCommands(obey: (command: Command) => void): void {
  addEventListener("keydown", (event) => {
    const command = keyCommands[event.key];
    const isTyping = event.target instanceof HTMLInputElement;
    const isInViewer = event.target instanceof Element && event.target.closest("#viewer") !== null;
    // A key that is still held from the race must not press the next screen's button.
    if (event.repeat && !isTyping && [" ", "Enter"].includes(event.key)) event.preventDefault();
    if (!command || event.ctrlKey || event.metaKey || event.altKey) return;
    if (command !== "menu" && (isInViewer || (isTyping && command !== "up" && command !== "down"))) return;
    event.preventDefault();
    if (!event.repeat) obey(command);
  });
}

function targetsIn(screen: HTMLElement, selector = "button, a, input, .picker"): HTMLElement[] {
  return [...screen.querySelectorAll<HTMLElement>(selector)].filter((target) => target.offsetParent);
}

export function focusFirst(screen: HTMLElement): void {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  targetsIn(screen, "[data-first]")[0]?.focus({ preventScroll: true });
}

export function navigate(screen: HTMLElement, command: Exclude<Command, "mute">): void {
  const targets = targetsIn(screen);
  const focused = targets.find((target) => target === document.activeElement);
  const isPicker = focused?.classList.contains("picker");
  if (command === "back" || command === "menu") {
    targetsIn(screen, "[data-back]")[0]?.click();
  } else if (!focused) {
    (targetsIn(screen, "[data-first]")[0] ?? targets[0])?.focus();
  } else if (isPicker && command !== "up" && command !== "down") {
    focused.querySelector<HTMLElement>(command === "left" ? ".previous" : ".next")?.click();
  } else if (command === "accept") {
    focused.click();
  } else {
    const [x, y] = directions[command];
    // With nothing that way, the page's order goes on, so that everything can be reached.
    (
      nearest(focused, targets, x, y) ?? targets.at((targets.indexOf(focused) + x + y) % targets.length)
    )?.focus();
  }
}

function nearest(from: HTMLElement, targets: HTMLElement[], x: number, y: number): HTMLElement | undefined {
  const start = from.getBoundingClientRect();
  const costs = targets.map((target) => {
    const box = target.getBoundingClientRect();
    const across = box.x + box.width / 2 - (start.x + start.width / 2);
    const down = box.y + box.height / 2 - (start.y + start.height / 2);
    const [ahead, aside] = [across * x + down * y, Math.abs(across * y + down * x)];
    const isThatWay = x ? ahead > start.width / 2 && aside < start.height : ahead > start.height / 2;
    return isThatWay ? ahead + aside / 4 : Infinity;
  });
  const least = Math.min(...costs);
  return least < Infinity ? targets[costs.indexOf(least)] : undefined;
}
