// The `connect` and `disconnect` commands. A client that fails does not stop the others.
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { messageOf } from "../../common/errors.ts";
import { runProgram, shellCommand } from "../../system/process.ts";
import { ENTRY_NAME, optionArguments, setupCommand } from "../config.ts";
import { CLIENT_NAMES, type ClientName, type Options } from "../options.ts";
import { type Client, client, extensions, optionsEverywhere, ownEntries, projectRemarks } from "./clients.ts";
import { newEntry, originalEntry, ownEntry, restricted, updatedEntry } from "./entry.ts";
import { type Entry, output } from "./files.ts";

interface Run {
  options: Options;
  replaceOriginal: boolean;
  /** The other entries as they were before this run. */
  others: Awaited<ReturnType<typeof optionsEverywhere>>;
  /** How many tools each entry that has been started offers. */
  started: Map<string, number>;
  changed: Set<Client>;
  /** The `setup` command for each entry that can change notes. */
  setups: Set<string>;
}

export async function connect(
  names: ClientName[],
  options: Options,
  replaceOriginal: boolean,
): Promise<number> {
  const chosen = names.length > 0 ? names : CLIENT_NAMES.filter((name) => client(name).isFound);
  if (chosen.length === 0) {
    console.error(
      `No client was found. Name one of ${CLIENT_NAMES.join(", ")}, or run "config" for any other.`,
    );
    return 1;
  }
  const run: Run = {
    options,
    replaceOriginal,
    others: await optionsEverywhere(),
    started: new Map(),
    changed: new Set(),
    setups: new Set(),
  };
  const connected = await forEachClient(chosen, (name, client) => connectOne(name, client, run));
  if (connected.length > 0) console.log(`\n${nextSteps(connected, run)}`);
  return connected.length === new Set(chosen).size ? 0 : 1;
}

export async function disconnect(names: ClientName[]): Promise<number> {
  const chosen = names.length > 0 ? names : CLIENT_NAMES.filter((name) => client(name).isFound);
  const done = await forEachClient(chosen, async (name, { file }) => {
    const said: string[] = [];
    for (const entry of ownEntries(await file.entries())) {
      if (name === "claude-desktop") await waitForClaudeToQuit();
      await file.remove(entry.name);
      said.push(`Removed "${entry.name}"${withOptions(optionArguments(entry.options))}. Restart the client.`);
    }
    if (name === "claude-desktop" && extensions().length > 0) {
      said.push("The extension is removed in its Settings > Extensions.");
    }
    return [...said, ...projectRemarks(file)].join("\n  ") || "It has no entry.";
  });
  if (chosen.length === 0) console.log("No client was found.");
  return done.length === new Set(chosen).size ? 0 : 1;
}

/** Prints how each one went, and returns those that went well. */
async function forEachClient(
  names: ClientName[],
  work: (name: ClientName, client: Client) => Promise<string>,
): Promise<Client[]> {
  const done: Client[] = [];
  for (const name of new Set(names)) {
    const one = client(name);
    try {
      console.log(`${one.title}: ${await work(name, one)}`);
      done.push(one);
    } catch (error) {
      console.error(`${one.title}: Stopped. ${messageOf(error)}`);
    }
  }
  return done;
}

async function connectOne(clientName: ClientName, client: Client, run: Run): Promise<string> {
  const { file, title } = client;
  const entries = await file.entries();
  const own = ownEntries(entries);
  const isDesktop = clientName === "claude-desktop";
  if (isDesktop && own.length === 0 && extensions().some(({ isEnabled }) => isEnabled)) {
    if (optionArguments(run.options).length === 0) return "It has the extension, and needs no entry.";
    throw new Error(
      "It has the extension, which these options do not reach. Remove that in Settings > Extensions.",
    );
  }

  async function put(name: string, old: Entry | undefined, entry: Entry): Promise<string> {
    const changed = [entry.command, ...entry.args].filter((word) =>
      word !== old?.command && !old?.args.includes(word)
    );
    const mangled = changed.find((word) => client.expands?.test(word));
    if (mangled) {
      throw new Error(
        `It would take the $ in ${shellCommand([mangled])} for a variable. Use a name without one.`,
      );
    }
    const tools = await start(entry, run);
    const { options } = ownEntry(name, entry) ?? run;
    if (!options.readOnly && options.tools !== "reminders") run.setups.add(setupCommand(options));
    const offers = `${withOptions(optionArguments(options))}. It starts, and offers ${tools} tools.`;
    if (old && isDeepStrictEqual([old.command, old.args], [entry.command, entry.args])) {
      return `"${name}" is already there${offers}`;
    }
    if (isDesktop) await waitForClaudeToQuit();
    await (old ? file.change(name, old, entry) : file.add(name, entry));
    run.changed.add(client);
    return `${old ? "Updated" : "Added"} "${name}" in ${file.path}${offers}`;
  }

  const said: string[] = [];
  for (const old of own) said.push(await put(old.name, old, updatedEntry(old, run.options)));
  let isConnected = own.length > 0;
  for (const [name, value] of Object.entries(entries)) {
    const original = originalEntry(name, value);
    if (!original) continue;
    if (
      !run.replaceOriginal && !confirm(`${title} has the original Node server, as "${name}". Replace it?`)
    ) {
      said.push(`The original Node server stays, as "${name}". To replace it, add --replace-original.`);
      continue;
    }
    if (isConnected) {
      if (isDesktop) await waitForClaudeToQuit();
      await file.remove(name);
      run.changed.add(client);
    } else {
      // Under its name, so that the client's rules for its tools still hold.
      said.push(await put(name, original, newEntry(inherited(run), original.env)));
    }
    said.push(`The original, which is replaced, was: ${shellCommand([original.command, ...original.args])}`);
    isConnected = true;
  }
  if (!isConnected) {
    if (ENTRY_NAME in entries) {
      throw new Error(
        said[0] ?? `"${ENTRY_NAME}" in ${file.path} starts something else. Rename or remove it.`,
      );
    }
    said.unshift(await put(ENTRY_NAME, undefined, newEntry(inherited(run))));
  }
  return [...said, ...projectRemarks(file)].join("\n  ");
}

function inherited({ options, others: { options: others, unclear } }: Run): string[] {
  if (unclear.length === 0) return optionArguments(restricted(options, others));
  throw new Error(
    `A new entry must hide what the others hide, and the one in ${unclear[0]} cannot be read. ` +
      'Mend or remove it, or add this one by hand with "config".',
  );
}

function withOptions(words: string[]): string {
  return words.length > 0 ? `, with ${shellCommand(words)}` : "";
}

const toolList = z.object({ result: z.object({ tools: z.array(z.unknown()) }) });

/** Starts an entry as a client would, and counts its tools. That opens neither app. */
async function start({ command, args, env }: Entry, { started }: Run): Promise<number> {
  const key = JSON.stringify([command, args, env]);
  const stdin = [
    {
      id: 1,
      method: "initialize",
      params: {
        protocolVersion: "2025-06-18",
        capabilities: {},
        clientInfo: { name: "connect", version: "1" },
      },
    },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/list" },
  ].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");
  const count = started.get(key) ??
    (await output(command, args, { stdin, env })).split("\n").filter(Boolean)
      .map((line) => toolList.safeParse(JSON.parse(line)).data?.result.tools.length).find(Boolean);
  if (!count) throw new Error(`${command} started, but listed no tools.`);
  started.set(key, count);
  return count;
}

/** Claude Desktop writes its file back from memory, and so undoes a change that is made while it runs. */
async function waitForClaudeToQuit(): Promise<void> {
  const isRunning = (): Promise<boolean> =>
    runProgram("pgrep", ["-x", "Claude"]).then(({ success }) => success, () => false);
  if (!await isRunning()) return;
  alert("Claude Desktop would undo the change. Quit it, then press");
  if (await isRunning()) throw new Error("It is running, and would undo the change. Quit it, and try again.");
}

function nextSteps(connected: Client[], { changed, setups }: Run): string {
  const titles = (clients: Client[]): string =>
    new Intl.ListFormat("en").format(clients.map(({ title }) => title));
  const grants = [...Map.groupBy(connected, ({ grantee }) => grantee)]
    .map(([grantee, clients]) => `\n     for ${titles(clients)}: ${grantee}`);
  const steps = [
    "To see everything and to change notes, add these under System Settings > Privacy & Security >\n" +
    `   Full Disk Access, if they are not there:${grants.join("")}`,
    `Restart ${changed.size > 0 ? titles([...changed]) : "a client after a new grant"}.`,
    'Ask it to "run the doctor tool", and click Allow at each prompt.',
    ...[...setups].map((setup) =>
      `On macOS 26 or later, to edit notes that have checklists or tags, run:\n     ${setup}`
    ),
  ];
  return ["What is left:", ...steps.map((step, index) => `${index + 1}. ${step}`)].join("\n");
}
