// Prompts, resources and completions.
import assert from "node:assert/strict";
import { createMac } from "../simulated_mac/mac.ts";
import { installReminders } from "../simulated_mac/reminders/setup.ts";
import { connect, WITH_VIEWS } from "../support/client.ts";

const LONG = Array.from({ length: 3_000 }, (_, n) => `line number ${n} of a long note`);
const library = {
  folders: ["Private"],
  notes: [
    "Trip 50%/plan\nbook the ferry",
    "Road trip\nfuel",
    { title: "Trip diary", folder: "Private", lines: ["secret"] },
    { title: "Trip codes", locked: true, lines: ["secret"] },
    { title: "Long", lines: LONG },
  ],
};
const uriOf = (note) => `apple-notes://note/${encodeURIComponent(note)}`;
const REF = { type: "ref/resource", uri: "apple-notes://note/{note}" };
const completions = async ({ client }, value) =>
  (await client.complete({ ref: REF, argument: { name: "note", value } })).completion.values;

Deno.test("a note is a resource, whole, unless it is hidden or locked", async () => {
  using mac = createMac({ library });
  await using server = await connect([...mac.args, "--exclude-folder", "Private"]);
  const { client } = server;
  const read = async (uri) => (await client.readResource({ uri })).contents;
  for (
    const uri of [
      uriOf("Trip 50%/plan"),
      "apple-notes://note/Trip 50%/plan",
      uriOf(mac.note("Trip 50%/plan").id),
    ]
  ) {
    assert.deepEqual(await read(uri), [{
      uri,
      mimeType: "text/markdown",
      text: "Trip 50%/plan\nbook the ferry",
    }]);
  }
  assert.deepEqual((await read(uriOf("Long"))).map(({ text }) => text), [["# Long", ...LONG].join("\n")]);
  await assert.rejects(read(uriOf("Trip diary")), { code: -32002 });
  await assert.rejects(read(uriOf("Trip codes")), /locked/);
  await assert.rejects(read("file:///etc/hosts"), { code: -32002 });
  assert.deepEqual(await completions(server, "TRIP"), ["Trip 50%/plan", "Road trip"]);
  assert.equal((await completions(server, "")).length, 3);
});

Deno.test("listing prompts and resources needs no store", async () => {
  await using server = await connect(["--notes-dir", "/nowhere"]);
  assert.deepEqual((await server.client.listResources()).resources, []);
  assert.deepEqual(
    (await server.client.listResourceTemplates()).resourceTemplates.map((one) => one.uriTemplate),
    [REF.uri],
  );
  assert.equal((await server.client.listPrompts()).prompts.length, 3);
});

Deno.test("the prompt for action items brings the note and its link", async () => {
  using mac = createMac({ library });
  await using server = await connect([...mac.args, "--exclude-folder", "Private"]);
  const get = (note) => server.client.getPrompt({ name: "action_items", arguments: { note } });
  const [asked, attached] = (await get("road trip")).messages;
  assert.ok(asked.content.text.includes(mac.note("Road trip").identifier));
  assert.equal(attached.content.resource.text, "Road trip\nfuel");
  await assert.rejects(get("Trip diary"), /No note/);
  await assert.rejects(get("Trip codes"), /locked/);
  await assert.rejects(get(" "), /needs note/);
});

Deno.test("prompts and resources follow --tools and --read-only, and name only tools that are offered", async () => {
  using mac = createMac({ library });
  const reviews = ["morning_briefing", "weekly_review"];
  const cases = [
    [["--tools", "notes"], []],
    [["--tools", "reminders"], reviews],
    [["--read-only"], reviews],
    [["--tools", "core"], [...reviews, "action_items"]],
  ];
  for (const [options, expected] of cases) {
    await using server = await connect([...mac.args, ...options]);
    const { client } = server;
    const tools = (await client.listTools()).tools.map(({ name }) => name);
    assert.deepEqual((await client.listPrompts()).prompts.map(({ name }) => name), expected);
    for (const name of expected) {
      const [{ content }] = (await client.getPrompt({ name, arguments: { note: "Road trip" } })).messages;
      assert.deepEqual(
        content.text.match(/\b(notes|reminders)_\w+/g).filter((tool) => !tools.includes(tool)),
        [],
      );
    }
    if (!options.includes("reminders")) continue;
    assert.deepEqual((await client.listResourceTemplates()).resourceTemplates, []);
    assert.deepEqual(await completions(server, ""), []);
    await assert.rejects(client.readResource({ uri: uriOf("Road trip") }), /switched off/);
  }
});

Deno.test("the weekly review's dates are understood, and reminders_show is only for a client that shows views", async () => {
  using mac = createMac({ library });
  const args = [...mac.args, ...installReminders(mac.home).args];
  await using plain = await connect(args);
  const [{ content }] = (await plain.client.getPrompt({ name: "weekly_review" })).messages;
  const dates = [...content.text.matchAll(/(\w+) "([^"]+)"/g)];
  assert.equal(dates.length, 4);
  for (const [, name, words] of dates) await plain.call("reminders_query_where", { [name]: words });

  assert.ok(!(await plain.client.listTools()).tools.some(({ name }) => name === "reminders_show"));
  await plain.fails("reminders_show", {}, "not_found");
  await using showing = await connect(args, { capabilities: WITH_VIEWS });
  const filter = { completed: false, limit: 5 };
  assert.deepEqual(
    await showing.call("reminders_show", filter),
    await plain.call("reminders_query_where", filter),
  );
});

Deno.test("the instructions begin with what the server is for, and fit in 2 KB", async () => {
  for (
    const [options, start] of [[[], /^Apple Notes.*Apple Reminders/], [
      ["--tools", "reminders"],
      /^Apple Reminders/,
    ]]
  ) {
    await using server = await connect(options);
    assert.match(server.client.getInstructions(), start);
    assert.ok(new Blob([server.client.getInstructions()]).size <= 2_000);
  }
});
