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

Deno.test("text is found as people type it, and the snippet shows it as it is written", async () => {
  const typedAs = {
    "أَحْمَد": "احمد",
    "مـــدرسة": "مدرسه",
    "کتابی": "كتابي",
    "שָׁלוֹם": "שלום",
    "می\u200cخواهم": "میخواهم",
    "in\u200bvis\u2060i\u200eble": "invisible",
    "follow\u2011up": "follow-up",
    "north–south": "north-south",
    "Hawaiʻi": "hawai'i",
    "Kim`s": "kim’s",
    "٤٢٧": "427",
    "९८१": "۹۸۱",
    "0176 555\u201101234": "017655501234",
    "(415) 555-0199": "4155550199",
    "2125550188": "(212) 555-0188",
    "030 1234 9876": "0301 23498 76",
    "GB29 NWBK 6016 1331": "gb29nwbk60161331",
  };
  const filler = "é\u200b word ".repeat(40);
  await using notes = await openNotes({
    notes: Object.keys(typedAs).map((written, index) => `N${index}\n${filler}${written} ${filler}`),
  });
  for (const [index, [written, typed]] of Object.entries(typedAs).entries()) {
    for (const query of [typed, `"${typed}"`, written]) {
      const { results } = await notes.call("notes_search", { query });
      assert.deepEqual(results.map(({ name }) => name), [`N${index}`], query);
      assert.ok(results[0].snippet.includes(written), query);
    }
    assert.deepEqual(await notes.names("notes_query_where", { search: typed }), [`N${index}`], typed);
    const { matches } = await notes.call("notes_get", { identifier: `N${index}`, find: typed });
    assert.ok(matches[0].text.includes(written), typed);
  }
});

Deno.test("another letter, date or number is not found", async () => {
  const apart = {
    "कुल": "कल",
    "ป่า": "ปา",
    "がき": "かき",
    "11/1/2026": "1/11/2026",
    "2026-1-15": "2026-11-5",
    "12 34": "1234",
    "777\n888": "777888",
    "5555.666": "5555666",
    "19 876 5432": "987654",
  };
  await using notes = await openNotes({ notes: Object.keys(apart).map((written) => `Note\n${written}`) });
  for (const search of Object.values(apart)) {
    assert.deepEqual(await notes.names("notes_query_where", { search }), [], search);
  }
});

Deno.test("numbers side by side in a query are still words of their own", async () => {
  await using notes = await openNotes({ notes: ["Both\n2024 and 2023", "One\n2023"] });
  assert.deepEqual(await notes.found("2023 2024"), ["Both"]);
});

Deno.test("a name is found without its vowel marks or a number's gaps, but never with other ones", async () => {
  await using notes = await openNotes({
    notes: ["أحمد", "סֵפֶר", "Order 12-34567", "Room ٤٢", "עָלַם", "עֹלָם", ["Tagged", { tag: "أسرة" }]],
  });
  const typedAs = { "احمد": "أحمد", "ספר": "סֵפֶר", "order 1234567": "Order 12-34567", "Room 42": "Room ٤٢" };
  for (const [typed, name] of Object.entries(typedAs)) assert.equal((await notes.get(typed)).name, name);
  assert.deepEqual(await notes.names("notes_query_where", { tag: "اسرة" }), ["Tagged"]);
  for (const identifier of ["סַפָּר", "Order 123-4567"]) {
    await notes.refuses("notes_delete", { identifier }, "not_found");
  }
  await notes.refuses("notes_delete", { identifier: "עלם" }, "ambiguous");
});

Deno.test("a search finds a phone number with dots, and takes a phrase in guillemets", async () => {
  const typedAs = {
    "415.555.0177": "4155550177",
    "0722334455": "07.22.33.44.55",
    "03ー1234ー5678": "0312345678",
    "deux mots": "« deux mots »",
    "192.168.11.12": "192.168.11.12",
    "192.168.111.2": "192.168.111.2",
  };
  await using notes = await openNotes({ notes: Object.keys(typedAs) });
  for (const [written, typed] of Object.entries(typedAs)) {
    assert.deepEqual(await notes.found(typed), [written]);
  }
});
