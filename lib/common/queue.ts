import { type Call, notStarted } from "./call.ts";

/** Runs jobs one at a time, in order. A job whose call stops while it waits never starts. */
export class Queue {
  #tail: Promise<unknown> = Promise.resolve();

  run<T>({ stopping }: Pick<Call, "stopping">, job: () => Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const giveUp = (): void => reject(notStarted());
      if (stopping.aborted) return giveUp();
      stopping.addEventListener("abort", giveUp, { once: true });
      this.#tail = this.#tail.then(async () => {
        stopping.removeEventListener("abort", giveUp);
        if (!stopping.aborted) resolve(await job());
      }).catch(reject);
    });
  }
}
