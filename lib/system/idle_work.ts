import { clearTimeout, setTimeout } from "node:timers";

// A request that comes in waits for one slice at the most.
const SLICE_MS = 5;
// Long enough for a reply to go out, and for a burst of calls to have the process to itself.
const QUIET_MS = 20;

/** Does work ahead of time, in small steps, while nothing holds it back. It never keeps the process alive. */
export class IdleWork {
  #steps?: Iterator<unknown>;
  #timer?: ReturnType<typeof setTimeout>;
  #holds = 0;

  /** Drops the steps that are left of earlier work. */
  replace(steps: Iterator<unknown>): void {
    this.#steps = steps;
    this.#runAfter(QUIET_MS);
  }

  /** No step runs until this is disposed of. */
  hold(): Disposable {
    this.#holds++;
    clearTimeout(this.#timer);
    return {
      [Symbol.dispose]: () => {
        this.#holds--;
        this.#runAfter(QUIET_MS);
      },
    };
  }

  /** A hold that is never given up. */
  close(): void {
    this.hold();
  }

  #runAfter(ms: number): void {
    clearTimeout(this.#timer);
    if (this.#steps && this.#holds === 0) this.#timer = setTimeout(() => this.#runSlice(), ms).unref();
  }

  #runSlice(): void {
    try {
      for (const end = performance.now() + SLICE_MS; this.#steps && performance.now() < end;) {
        if (this.#steps.next().done) this.#steps = undefined;
      }
    } catch {
      // The call that needs this work does it again, and has someone to tell.
      this.#steps = undefined;
    }
    this.#runAfter(0);
  }
}
