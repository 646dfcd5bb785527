// A browser may forbid storage. The game then works, and forgets.

type Store = "localStorage" | "sessionStorage";

export function recall(store: Store, key: string): Partial<Record<string, unknown>> {
  try {
    return { ...(JSON.parse(window[store].getItem(`kartstep.${key}`) ?? "{}") as object) };
  } catch {
    return {};
  }
}

export function remember(store: Store, key: string, value: object): void {
  try {
    window[store].setItem(`kartstep.${key}`, JSON.stringify(value));
  } catch {
    // See above.
  }
}
