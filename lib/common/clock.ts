import { setTimeout as sleep } from "node:timers/promises";

/** Every wait for an app goes through here, so that tests can let the time pass at once. */
export const clock = {
  /** Ends early, without an error, when `stop` aborts. */
  async wait(ms: number, stop?: AbortSignal): Promise<void> {
    if (ms > 0) await sleep(ms, undefined, { signal: stop }).catch(() => {});
  },
};
