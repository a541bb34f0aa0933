import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "../../support/random.ts";

/** Lets the scripts that run at the same time send one command each, in a seeded order. */
export class Interleaver {
  #random;
  #running = 0;
  #waiting = [];

  constructor(seed) {
    this.#random = seededRandom(seed);
  }

  async include(script) {
    this.#running++;
    await script().finally(() => this.#leave());
  }

  /** Resolves when the calling script may send its next command. The others go on while it is `held`. */
  async turn(ms, held) {
    if (ms) await sleep(ms);
    if (held) {
      this.#leave();
      await held;
      this.#running++;
    }
    await new Promise((resolve) => {
      this.#waiting.push(resolve);
      this.#choose();
    });
  }

  #leave() {
    this.#running--;
    this.#choose();
  }

  #choose() {
    if (this.#running === 0 || this.#waiting.length < this.#running) return;
    this.#waiting.splice(this.#random.below(this.#running), 1)[0]();
  }
}
