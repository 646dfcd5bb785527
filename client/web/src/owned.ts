/// <reference lib="esnext.disposable" preserve="true" />
import { KartstepError } from "./error.js";
import type { Handle } from "./generated/types.js";

const forgotten = new FinalizationRegistry<() => void>((free) => {
  free();
});

/** Something in the WebAssembly's memory. Free it when you are done: the garbage collector may take long. */
export abstract class Owned<Type extends string> implements Handle<Type> {
  #handle: Handle<Type> | undefined;
  readonly #free: (handle: Handle<Type>) => void;

  protected constructor(
    readonly handleType: Type,
    pointer: number,
    free: (handle: Handle<Type>) => void,
  ) {
    this.#handle = { handleType, pointer };
    this.#free = free;
    forgotten.register(this, free.bind(undefined, this.#handle), this);
  }

  get pointer(): number {
    if (!this.#handle) throw new KartstepError("errorState", "the track or session has been freed");
    return this.#handle.pointer;
  }

  /** A second call does nothing. */
  free(): void {
    if (this.#handle) this.#free(this.#handle);
    this.#handle = undefined;
    forgotten.unregister(this);
  }

  [Symbol.dispose](): void {
    this.free();
  }
}
