// A short tour of the real server, through a real MCP client, on the sample library.
import { styleText } from "node:util";
import { spawnServer } from "./borrowed.js";
import { demoCommand } from "./command.ts";

type Fields = Record<string, string>;
type Page = { results: Fields[] };

await using server = await spawnServer([], { command: demoCommand("serve") });

function step(heading: string): void {
  console.log(`\n${styleText("bold", heading)}`);
}

function show(lines: string | string[] = []): void {
  console.log([lines].flat().join("\n").replace(/^(?=.)/gm, "    "));
}

function announce(tool: string, args: object): void {
  console.log(styleText("dim", `  > ${tool} ${JSON.stringify(args)}`));
}

function call<Reply = Fields>(tool: string, args: object = {}): Promise<Reply> {
  announce(tool, args);
  return server.call(tool, args);
}

const { tools } = await server.client.listTools();
console.log(`The real server, with ${tools.length} tools, on a simulated Mac. Your own data is not touched.`);

step("List the folders");
const folders = await call<Page>("notes_list_folders");
show(
  folders.results.map(({ account, path, noteCount, isSmartFolder }) =>
    `${account}/${path} (${isSmartFolder ? "smart folder" : noteCount ?? 0})`
  ),
);

step("Find a word that is only in a picture");
const found = await call<Page>("notes_search", { query: "lisbon" });
show(found.results.map(({ name, folder, snippet }) => `${name}, in ${folder}: ${snippet}`));

step("Read a note as Markdown");
show((await call("notes_get", { identifier: "Weekend in Porto" })).body);

step("Create a note, and add to it");
const name = "Questions for the landlord";
await call("notes_create", { name, folder: "Home", body: "- Who pays for the **boiler**?" });
await call("notes_update", { identifier: name, mode: "append", body: "- Can we paint the hall?" });
show((await call("notes_get", { identifier: name })).body);

step("Tick an item and add one under a heading, in the same note");
const trip = { identifier: "Weekend in Porto" };
const patch = [{ old: "[ ] Renew", new: "[x] Renew" }, {
  old: "## To do",
  new: "## To do\n- [ ] Pack a raincoat",
}];
await call("notes_update", { ...trip, patch });
show((await call("notes_get", trip)).body);

step("Try an edit that would destroy a picture");
const lossy = { identifier: "Planning workshop", mode: "prepend", body: "Follow up in October" };
announce("notes_update", lossy);
const refusal = await server.fails("notes_update", lossy, "would_lose_content");
show(`${refusal.code}: ${refusal.message}`.replace(/(.{1,100})(?: |$)/g, "$1\n").trimEnd());

step("Delete some notes, and undo that");
const meetings = { folder: "Work/Meetings" };
const showMeetings = async (): Promise<void> => {
  const { results } = await call<Page>("notes_list", meetings);
  show(`Meetings holds: ${results.map(({ name }) => name).join(", ") || "nothing"}`);
};
const { change, done } = await call("notes_delete_where", { ...meetings, confirm: true });
show(`${done} notes are in the trash`);
await showMeetings();
show(`${(await call("undo", { change })).done} notes are back`);
await showMeetings();

step("Set a reminder, with the date in words");
const reminder = await call("reminders_create", { name: "Buy coffee", due_date: "tomorrow 9am" });
show(`${reminder.name}, in ${reminder.list}, due ${reminder.dueDate}`);

console.log("\nTo try it from your own MCP client, give it this command: deno task -q demo:serve");
