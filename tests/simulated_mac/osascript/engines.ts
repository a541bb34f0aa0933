// Each engine runs guest.js, passing every line that it sends to `run.answer`, until the run has ended.
// Given `pause`, it awaits `pause(line)` first, so that other scripts can run in between.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Script } from "node:vm";
import { canTestWith } from "../../support/programs.ts";

const GUEST = Deno.readTextFileSync(new URL("guest.js", import.meta.url));
const ENDLESS_LOOP_MS = 60_000;
const LONGEST_ANSWER = 64 * 2 ** 20;
const V8_MAIN = `${GUEST}\nosascript(send);`;
const inV8 = new Script(V8_MAIN);
const idleThreads = [];

export const hasJsc = canTestWith("jsc");

export const ENGINES = {
  v8(run, _kill, pause) {
    if (pause) return inThread(run, pause);
    inV8.runInNewContext({ send: (line) => run.answer(line) }, { timeout: ENDLESS_LOOP_MS });
  },

  async jsc(run, kill, pause) {
    const main = "((write, read) => osascript((line) => (write(line), read())))(print, readline);";
    const child = spawn("jsc", ["-e", `${GUEST}\n${main}`], { stdio: ["pipe", "pipe", "inherit"] });
    const stop = () => child.kill("SIGKILL");
    kill.addEventListener("abort", stop);
    // A killed jsc breaks the pipe.
    child.stdin.on("error", () => {});
    createInterface({ input: child.stdout }).on("line", async (line) => {
      await pause?.(line);
      const reply = run.answer(line);
      if (run.ending) stop();
      else child.stdin.write(`${reply}\n`);
    });
    await once(child, "close").finally(() => kill.removeEventListener("abort", stop));
  },
};

async function inThread(run, pause) {
  const thread = idleThreads.pop() ?? {
    worker: new Worker(new URL("thread.js", import.meta.url), { type: "module" }),
    signal: new Int32Array(new SharedArrayBuffer(4)),
    answer: new Uint8Array(new SharedArrayBuffer(LONGEST_ANSWER)),
  };
  const { worker, signal, answer } = thread;
  await new Promise((resolve) => {
    worker.onmessage = async ({ data: line }) => {
      if (line === null) return resolve();
      await pause(line);
      const bytes = new TextEncoder().encode(run.answer(line));
      answer.set(bytes);
      Atomics.store(signal, 0, bytes.length);
      Atomics.notify(signal, 0);
    };
    worker.postMessage({ code: V8_MAIN, signal, answer });
  });
  idleThreads.push(thread);
}

export function endIdleThreads() {
  idleThreads.splice(0).forEach(({ worker }) => worker.terminate());
}
