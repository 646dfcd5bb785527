/** A token bucket, which starts full. */
export class RateLimit {
  #credit: number;
  #updatedAtMs = performance.now();

  constructor(
    private readonly perSecond: number,
    private readonly burst: number,
  ) {
    this.#credit = burst;
  }

  /** Whether one more is allowed, in which case it is counted. */
  allow(): boolean {
    this.grant(0);
    if (this.#credit < 1) return false;
    this.#credit -= 1;
    return true;
  }

  grant(count: number): void {
    const nowMs = performance.now();
    const earned = ((nowMs - this.#updatedAtMs) / 1000) * this.perSecond;
    this.#credit = Math.min(this.#credit + earned + count, this.burst);
    this.#updatedAtMs = nowMs;
  }

  isFull(): boolean {
    this.grant(0);
    return this.#credit === this.burst;
  }
}

/** Gives a place back, at once or after `holdMs`. */
export type Release = (holdMs?: number) => void;

/** How many of something each address has, and how fast it gets them. */
export class AddressLimit {
  readonly #addresses = new Map<string, { count: number; rate: RateLimit }>();

  constructor(
    private readonly countMax: number,
    private readonly perSecond: number,
    private readonly burst: number,
  ) {}

  take(address: string): Release | "count" | "rate" {
    const known = this.#addresses.get(address) ?? {
      count: 0,
      rate: new RateLimit(this.perSecond, this.burst),
    };
    this.#addresses.set(address, known);
    if (known.count >= this.countMax) return "count";
    if (!known.rate.allow()) return "rate";
    known.count++;
    return (holdMs = 0) => {
      if (holdMs > 0) setTimeout(() => known.count--, holdMs).unref();
      else known.count--;
    };
  }

  /** Forgets the addresses that are as good as new. */
  sweep(): void {
    for (const [address, { count, rate }] of this.#addresses) {
      if (count === 0 && rate.isFull()) this.#addresses.delete(address);
    }
  }
}
