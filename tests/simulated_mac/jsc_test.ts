import assert from "node:assert/strict";
import { Osascript } from "../../lib/system/osascript.ts";
import { connect } from "../support/client.ts";
import { createMac, hasJsc } from "./mac.ts";

Deno.test(
  "every Notes write tool works with its script run by JavaScriptCore",
  { ignore: !hasJsc },
  async () => {
    using mac = createMac({
      engine: "jsc",
      rateLimit: false,
      shortcuts: { setUp: ["pin"] },
      library: { notes: ["One\nbulk", "Two\nbulk"] },
    });
    await using server = await connect(mac.args, {
      osascript: new Osascript(mac.launch, { runs: 1000, perMs: 1 }),
    });
    const used = new Set();
    const call = (tool, args) => (used.add(tool), server.call(tool, args));

    const folder = await call("notes_create_folder", { name: "Work/Drafts" });
    await call("notes_rename_folder", { identifier: folder.id, new_name: "Idéer" });
    assert.equal(mac.folder(folder.id).path, "Work/Idéer");

    const { id } = await call("notes_create", { name: 'Say "so" \\ 💻', body: "**first**" });
    await call("notes_update", { identifier: id, mode: "append", body: "second" });
    assert.equal(mac.note(id).text, 'Say "so" \\ 💻\nfirst\nsecond');
    await call("notes_update", { identifier: id, body: "third" });
    assert.equal(mac.note(id).text, 'Say "so" \\ 💻\nthird');

    await call("notes_move", { identifier: id, folder: folder.id });
    assert.equal(mac.note(id).folder, "Work/Idéer");
    await call("notes_delete", { identifier: id });
    assert.ok(mac.note(id).trashed);
    await call("notes_restore_note", { identifier: id, destination_folder: folder.id });
    assert.equal(mac.note(id).folder, "Work/Idéer");

    await call("notes_create_folder", { name: "Work/Old" });
    await call("notes_move_folder", { identifier: folder.id, destination_folder: "Work/Old", confirm: true });
    assert.equal(mac.note(id).folder, "Work/Old/Idéer");

    await call("notes_update_where", { search: "bulk", set_pinned: true, confirm: true });
    assert.ok(mac.note("One").pinned && mac.note("Two").pinned);
    await call("notes_move_where", { search: "bulk", destination_folder: "Work", confirm: true });
    assert.deepEqual([mac.note("One").folder, mac.note("Two").folder], ["Work", "Work"]);
    await call("notes_delete_where", { search: "bulk", confirm: true });
    assert.ok(mac.note("One").trashed && mac.note("Two").trashed);

    await call("notes_delete_folder", { identifier: "Work", confirm: true });
    assert.ok(mac.folder("Work").deleted && mac.note(id).trashed);
    assert.ok(mac.notes().every(({ erased }) => !erased));

    const { tools } = await server.client.listTools();
    const writers = tools.filter(({ name, annotations }) =>
      name.startsWith("notes_") && !annotations.readOnlyHint
    );
    assert.deepEqual(used, new Set(writers.map(({ name }) => name)));
  },
);
