/**
 * The test clock runs like the real one, but jumps ahead instead of waiting. `Date.now`, `performance.now`, the
 * global `setTimeout` and the server's `now` follow it; `new Date()` and other processes do not.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { clock } from "../../lib/common/clock.ts";

const real = {
  wait: clock.wait,
  dateNow: Date.now,
  elapsed: performance.now.bind(performance),
  setTimeout,
  clearTimeout,
};
/** A real timer → `{dueAt, fire}`. */
const timers = new Map();
let skippedMs = 0;
let users = 0;
let nextTimer;

Date.now = () => real.dateNow() + skippedMs;
performance.now = () => real.elapsed() + skippedMs;
globalThis.setTimeout = (callback, ms = 0, ...args) => {
  const fire = () => (clearTimeout(timer), callback(...args));
  const timer = real.setTimeout(fire, ms);
  timers.set(timer, { dueAt: performance.now() + ms, fire });
  return timer;
};
globalThis.clearTimeout = (timer) => {
  timers.delete(timer);
  real.clearTimeout(timer);
};
clock.wait = (ms, stop) => users > 0 ? skip(ms, stop) : real.wait(ms, stop);

/** Until this is disposed of, waits in this process take no real time. `connect` does this for each server. */
export function skipWaits() {
  users++;
  const stack = new DisposableStack();
  stack.defer(() => users--);
  return stack;
}

/** Lets this much time pass, or less if `stop` aborts. Timers fire in order, and each can act before the next. */
export async function skip(ms, stop?) {
  const endsAt = performance.now() + ms;
  while (!stop?.aborted && performance.now() < endsAt) {
    const leftMs = Math.min(endsAt, earliest()?.dueAt ?? Infinity) - performance.now();
    if (leftMs === Infinity) return real.wait(2 ** 31 - 1, stop);
    skippedMs += Math.max(0, Math.ceil(leftMs));
    fireDue();
    await sleep(0);
  }
}

/** Back to the real time, which other processes have. */
export function resetClock() {
  if (users > 0) return;
  timers.clear();
  real.clearTimeout(nextTimer);
  skippedMs = 0;
}

function earliest() {
  return timers.values().reduce((best, timer) => best && best.dueAt <= timer.dueAt ? best : timer, undefined);
}

function fireDue() {
  while (earliest()?.dueAt <= performance.now()) earliest().fire();
  // The real timers of the rest would now be late.
  real.clearTimeout(nextTimer);
  if (timers.size === 0) return;
  nextTimer = real.setTimeout(fireDue, earliest().dueAt - performance.now());
  Deno.unrefTimer(nextTimer);
}
