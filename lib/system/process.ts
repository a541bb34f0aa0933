import { ToolError } from "../common/errors.ts";

export interface Exit {
  success: boolean;
  stdout: string;
  stderr: string;
}

interface Settings {
  stdin?: string | ReadableStream<Uint8Array>;
  /** Added to our own. */
  env?: Record<string, string>;
  kill?: AbortSignal;
}

const running = new Set<Deno.ChildProcess>();

/** Starts a program that is killed, at the latest, when this process ends. */
export function startProgram(path: string, args: string[], env?: Record<string, string>): Deno.ChildProcess {
  const child = new Deno.Command(path, { args, env, stdin: "piped", stdout: "piped", stderr: "piped" })
    .spawn();
  endWithServer(child);
  running.add(child);
  child.status.then(() => running.delete(child), () => {});
  return child;
}

/** Runs a program to its end, or kills it when `kill` aborts. It throws only if it cannot be started. */
export async function runProgram(
  path: string,
  args: string[],
  { stdin = "", env, kill }: Settings = {},
): Promise<Exit> {
  const child = startProgram(path, args, env);
  const killed = Promise.withResolvers<Exit>();
  const stop = (): void => {
    killChild(child);
    // Not its output: a grandchild could hold the pipes open for ever.
    killed.resolve(child.status.then(() => ({ success: false, stdout: "", stderr: "" })));
  };
  kill?.addEventListener("abort", stop);
  if (kill?.aborted) stop();
  // A program that exits without reading breaks the pipe; its exit tells the story.
  (typeof stdin === "string" ? new Blob([stdin]).stream() : stdin).pipeTo(child.stdin).catch(() => {});
  const decoder = new TextDecoder();
  const ended = child.output().then(({ success, stdout, stderr }) => (
    { success, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) }
  ));
  try {
    return await Promise.race([ended, killed.promise]);
  } finally {
    kill?.removeEventListener("abort", stop);
  }
}

/**
 * Kills `child` if this process is killed outright, which closes the watcher's stdin. Otherwise it
 * would write on without the lock, over what the next holder writes.
 */
export function endWithServer(child: Deno.ChildProcess): void {
  const watcher = new Deno.Command("/bin/sh", {
    args: ["-c", `read line; kill -9 ${child.pid}`],
    stdin: "piped",
    stdout: "null",
    stderr: "null",
  }).spawn();
  child.status.then(async () => {
    killChild(watcher);
    await watcher.status;
    await watcher.stdin.close();
  }).catch(() => {});
}

/** Turns the failure to start a program into `unsupported`. `need` says what the work needs. */
export function explainMissing(program: string, need: string): (error: unknown) => never {
  return (error) => {
    const isMissing = error instanceof Deno.errors.NotFound || error instanceof Deno.errors.PermissionDenied;
    throw isMissing ? new ToolError("unsupported", `${program} cannot be run. ${need}`) : error;
  };
}

/** A command as the user would type it into a shell. */
export function shellCommand(words: string[]): string {
  return words.map((word) => /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`).join(" ");
}

export function killRunningPrograms(): void {
  running.forEach(killChild);
}

export function killChild(child: Deno.ChildProcess): void {
  try {
    child.kill("SIGKILL");
  } catch {
    // It has already ended.
  }
}
