import { join } from "node:path";
import * as z from "zod";
import { startCall } from "../../common/call.ts";
import { OPERATION_NAMES } from "../../notes/app/shortcut/record.ts";
import type { Operation, ShortcutRequest } from "../../notes/app/shortcut/request.ts";
import type { RunResult } from "../../notes/app/shortcut/run.ts";
import { Shortcut } from "../../notes/app/shortcut/shortcut.ts";
import { fromMarkdown } from "../../notes/document/from_markdown.ts";
import { createApp, type Host, shortcutsOf } from "../app.ts";
import type { Options } from "../options.ts";
import { caller, type CallTool, eventually, expectEqual, type Trial } from "./trial.ts";

const CHECKLIST = "## Heading\n- [x] ticked\n- [ ] open";
const LIST = "## Dairy\n- [ ] milk\n## Fruit\n- [ ] pears";
const TAG = "doctor-trial";

const withId = z.object({ id: z.string() });
const noteReply = z.object({
  body: z.string(),
  tags: z.array(z.string()).default([]),
  pinned: z.boolean().default(false),
  attachments: z.array(z.unknown()).default([]),
});
type NoteReply = z.infer<typeof noteReply>;

/** Each operation of the shortcut that is on, through the tools, in a folder of its own. */
export async function tryShortcut(
  trial: Trial,
  reader: CallTool,
  scratch: string,
  options: Options,
  host: Host,
): Promise<void> {
  const withShortcut = async <T>(work: (shortcut: Shortcut) => T): Promise<Awaited<T>> => {
    using call = startCall({ now: host.now(), limitMs: host.limitMs });
    return await work(await Shortcut.open(shortcutsOf(options, host), options.dataDir, call));
  };
  const passed: Operation[] = await withShortcut(({ setup }) => setup.passed);
  if (passed.length === 0) return;

  await using cleanUp = new AsyncDisposableStack();
  const files = cleanUp.adopt(await Deno.makeTempDir(), (dir) => Deno.remove(dir, { recursive: true }));
  const file = join(files, "trial.txt");
  await Deno.writeTextFile(file, "A file to try attaching with.\n");
  const app = cleanUp.adopt(createApp({ ...options, attachFrom: [files] }, host), (app) => app.close());
  const call = caller(app.toolbox);
  // Plain words, which Notes' search is known to match.
  const title = `Shortcut trial ${crypto.randomUUID().slice(-12)}`;
  const folder = await trial.step("Shortcut: create a folder", () => makeFolder(call, `${scratch} b`));
  if (!folder) return;

  const made: string[] = [];
  const create = async (name: string, body: string): Promise<string> => {
    const { id } = await call("notes_create", { name, body, folder }, withId);
    made.push(id);
    return id;
  };
  const shows = (identifier: string, look: (note: NoteReply) => unknown, wanted: unknown): Promise<void> =>
    eventually(async () => expectEqual(look(await reader("notes_get", { identifier }, noteReply)), wanted));
  const lastLines = ({ body }: NoteReply): string => body.split("\n").filter(Boolean).slice(-3).join("\n");

  const identifier = await trial.step("Shortcut: find a new note", async () => {
    const id = await create(title, "A line");
    await awaitFound((request) => withShortcut((shortcut) => shortcut.run(request)), title);
    return id;
  });
  if (identifier) {
    const update = async (
      args: object,
      look: (note: NoteReply) => unknown,
      wanted: unknown,
    ): Promise<void> => {
      await call("notes_update", { identifier, ...args }, withId);
      await shows(identifier, look, wanted);
    };
    const trials: Record<Operation, () => Promise<void>> = {
      append: () => update({ mode: "append", body: CHECKLIST }, lastLines, CHECKLIST),
      addTags: () => update({ add_tags: [TAG] }, ({ tags }) => tags, [TAG]),
      removeTags: () => update({ remove_tags: [TAG] }, ({ tags }) => tags, []),
      pin: () => update({ pinned: true }, ({ pinned }) => pinned, true),
      unpin: () => update({ pinned: false }, ({ pinned }) => pinned, false),
      attach: () => update({ attach: [file] }, ({ attachments }) => attachments.length, 1),
      create: async () => shows(await create(`${title} new`, CHECKLIST), lastLines, CHECKLIST),
    };
    for (const operation of passed) {
      await trial.step(`Shortcut: ${OPERATION_NAMES[operation]}`, trials[operation]);
    }
  }
  if (!await withShortcut((shortcut) => shortcut.whyNoRefill(fromMarkdown(LIST).blocks, false))) {
    const lines = ({ body }: NoteReply): string => body.split("\n").filter(Boolean).slice(1).join("\n");
    const edit = async (identifier: string, args: object, wanted: string): Promise<string> => {
      expectEqual((await call("notes_update", { identifier, ...args }, withId)).id, identifier);
      await shows(identifier, lines, wanted);
      return identifier;
    };
    const ticked = LIST.replace("[ ] milk", "[x] milk");
    const list = await trial.step("Shortcut: tick an item", async () => {
      const id = await create(`${title} list`, LIST);
      await shows(id, lines, LIST);
      await awaitFound((request) => withShortcut((shortcut) => shortcut.run(request)), `${title} list`);
      return edit(id, { check: ["milk"] }, ticked);
    });
    const patch = { old: "## Fruit", new: "- [ ] cheddar\n## Fruit" };
    if (list) {
      await trial.step(
        "Shortcut: add under a heading",
        () => edit(list, { patch: [patch] }, ticked.replace(patch.old, patch.new)),
      );
    }
  }
  await trial.step("Shortcut: delete the folder", async () => {
    for (const identifier of made) await call("notes_delete", { identifier }, withId);
    // Without `confirm`, a folder that holds anything else is kept.
    const reply = z.object({ folder: z.object({ deleted: z.boolean() }).optional() });
    expectEqual((await call("notes_delete_folder", { identifier: folder }, reply)).folder?.deleted, true);
  });
}

/** The shortcut makes notes only in iCloud, which need not be the default account. */
async function makeFolder(call: CallTool, name: string): Promise<string> {
  const folders = z.object({ results: z.array(z.object({ account: z.string() })) });
  const { results } = await call("notes_list_folders", {}, folders);
  const account = results.some(({ account }) => account === "iCloud") ? "iCloud/" : "";
  return (await call("notes_create_folder", { name: account + name }, withId)).id;
}

/** Until Shortcuts finds a new note, an append to it would be a rewrite. */
async function awaitFound(
  run: (request: ShortcutRequest) => Promise<RunResult>,
  title: string,
): Promise<void> {
  let failure: Error | undefined;
  await eventually(async () => {
    const result = await run({ operation: "find", note: { title } });
    if (result.outcome === "refused") throw new Error("Shortcuts does not find the new note. Restart Notes.");
    if ("error" in result) failure = result.error;
  });
  if (failure) throw failure;
}
