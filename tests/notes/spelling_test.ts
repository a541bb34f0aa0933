import assert from "node:assert/strict";
import { nameKey } from "../../lib/common/names.ts";
import { looseName } from "../../lib/notes/app/script/text.js";
import { openNotes } from "../support/notes.ts";

const SIGNS = [..."™℠№℃㎏½²ⅣⓂℹªℝ㈱≠´¨‼🈚℡"];

Deno.test("a sign and the letters that it is drawn from never find each other", async () => {
  const spelledOut = SIGNS.map((sign) => sign.normalize("NFKD").replace(/\p{M}/gu, "").trim());
  await using notes = await openNotes({
    notes: [`_\n${spelledOut.join(" ")}`, ...SIGNS.map((sign) => `${sign}\n${sign}\ufe0f`)],
  });
  for (const [index, sign] of SIGNS.entries()) {
    for (const query of [sign, `${sign}\ufe0f`]) {
      assert.deepEqual(await notes.found(query), [sign], query);
      assert.deepEqual(await notes.names("notes_query_where", { search: query }), [sign], query);
    }
    const search = spelledOut[index];
    if (search) assert.deepEqual(await notes.names("notes_query_where", { search }), ["_"], search);
  }
});

Deno.test("a filter is never wider than it was typed", async () => {
  await using notes = await openNotes({ notes: ["One\nmilk", "Two\nmilk´s"] });
  assert.deepEqual(await notes.names("notes_query_where", { search: "milk´" }), ["Two"]);
  await notes.refuses("notes_delete_where", { search: "milk \u0301", confirm: true }, "invalid_argument");
});

Deno.test("ligatures, wide and styled letters and an ellipsis match their plain forms", async () => {
  const forms = {
    "oﬃce": "office",
    "ＡＢＣ１！": "abc1!",
    "ｶﾞｽ": "ガス",
    "𝐁𝐨𝐥𝐝": "bold",
    "so…": "so...",
    "⼈": "人",
  };
  await using notes = await openNotes({
    notes: Object.entries(forms).flat().map((form, i) => `N${i}\n${form}`),
  });
  for (const search of Object.entries(forms).flat()) {
    assert.equal((await notes.names("notes_query_where", { search })).length, 2, search);
  }
});

Deno.test("a name is found however its signs are typed", async () => {
  const typedAs = {
    "Kim’s jobs": ["Kim's jobs", "kim´s jobs", "Kimʼs\u00a0jobs", "Kim`s  jobs", "Kim’s\u200b jobs"],
    "„Dune“ – notes…": ['"Dune" - notes...', "« Dune » — notes…", "‘Dune’ -- notes…", "“Dune” − notes..."],
    "❤️ list": ["❤ list", "❤\ufe0e list"],
  };
  const names = Object.keys(typedAs);
  await using notes = await openNotes({
    folders: names,
    notes: names.map((title) => ({ title, folder: title })),
  });
  for (const name of names) {
    for (const typed of typedAs[name]) {
      assert.equal((await notes.get(typed)).name, name);
      assert.deepEqual(await notes.names("notes_query_where", { folder: typed }), [name]);
    }
  }
  const { total } = await notes.call("notes_list_folders");
  await notes.raw("notes_create_folder", { name: "Kim's jobs" });
  assert.equal((await notes.call("notes_list_folders")).total, total);
});

Deno.test("among names and tags that read the same, the closest spelling wins", async () => {
  await using notes = await openNotes({
    notes: [["Kim’s", { tag: "to–do" }], ["Kim's", { tag: "to-do" }], ["Other", { tag: "l’été" }]],
  });
  for (const [typed, name] of [["Kim’s", "Kim’s"], ["KIM'S", "Kim's"], ["kim’s", "Kim’s"]]) {
    assert.equal((await notes.get(typed)).name, name);
  }
  await notes.fails("notes_get", { identifier: "Kim´s" }, "ambiguous");
  assert.deepEqual(await notes.names("notes_query_where", { tag: "#TO-DO" }), ["Kim's"]);
  assert.deepEqual(await notes.names("notes_query_where", { tag: "l'été" }), ["Other"]);
});

Deno.test("the title that is the query comes first, however the query is quoted or spaced", async () => {
  await using notes = await openNotes({ notes: ["Trip plan", "Trip plan 🏖", "Old trip plan ideas"] });
  for (const query of ['"trip plan"', "“Trip  Plan”", ' "trip" plan ', "trip\u00a0plan"]) {
    assert.deepEqual(await notes.found(query), ["Trip plan", "Trip plan 🏖", "Old trip plan ideas"], query);
  }
});

Deno.test("the script and the server agree on which names are one", () => {
  const signs = Array.from({ length: 0xd800 }, (_, code) => String.fromCodePoint(code));
  for (const sign of [...signs, "｀", "＂", "\ufe0f", "\u{e0067}", "« b »", "--", "''"]) {
    assert.equal(looseName(` a${sign}z `), nameKey(` a${sign}z `), sign);
  }
});

Deno.test("a folder that the store lacks gets no twin in another spelling, and two flags are two names", async () => {
  await using notes = await openNotes({ notes: [] }, { lagging: true });
  const flag = (code) =>
    `🏴${[...code].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join("")}\u{e007f}`;
  for (const name of ["Hawaiʻi", "« Dune »", flag("gbeng")]) notes.mac.user.createFolder(name);
  for (const name of ["Hawai'i", '"Dune"', flag("gbsct")]) await notes.call("notes_create_folder", { name });
  const made = notes.mac.folders().filter(({ role }) => !role).map(({ name }) => name);
  assert.deepEqual(made, ["Hawaiʻi", "« Dune »", flag("gbeng"), flag("gbsct")]);
});
