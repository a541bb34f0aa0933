// Runs guest.js in a worker, which blocks until the Mac has put its answer in shared memory.
import { runInNewContext } from "node:vm";

self.onmessage = ({ data: { code, signal, answer } }) => {
  function send(line) {
    Atomics.store(signal, 0, 0);
    self.postMessage(line);
    // The notice of the previous answer can come late, and wake this wait too early.
    while (Atomics.load(signal, 0) === 0) Atomics.wait(signal, 0, 0);
    return new TextDecoder().decode(answer.slice(0, signal[0]));
  }
  try {
    runInNewContext(code, { send });
  } catch {
    // guest.js cannot report the end of a run that has already ended.
  }
  self.postMessage(null);
};
