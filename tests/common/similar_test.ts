import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fold } from "../../lib/common/fold.ts";
import { findSimilar } from "../../lib/common/similar/similar.ts";
import { runs } from "../support/random.ts";

/** Each text's first line is its title. */
async function similar(query, among, found = []) {
  const textsOf = (text) => [fold(text.split("\n")[0]), fold(text)];
  const ranked = await findSimilar({ query, among, found, textsOf, pause: () => Promise.resolve() });
  return ranked.map(({ item }) => item);
}

const OTHERS = ["Shopping\nmilk and bread", "Markt\nMilch und Brot", "Boodschappen\nmelk en brood"];

async function assertFindEachOther(pairs) {
  for (const pair of pairs.split(/,\s+/).map((pair) => pair.split(" "))) {
    for (const [asked, written] of [pair, pair.toReversed()]) {
      assert.deepEqual(await similar(asked, [...OTHERS, written]), [written], `${asked} finds ${written}`);
    }
  }
}

Deno.test("a word finds its other forms in English, German and Dutch", () =>
  assertFindEachOther(`plumbers plumber, batteries battery, knives knife, running runs, boxes box, ties tie,
    flies fly, keys key, landlord's landlord, TVs TV, Rechnungen Rechnung, Häuser Haus, Bücher Buch, Ärzte Arzt,
    Mütter Mutter, Autos Auto, gekauft kaufen, Kindern Kind, Zügen Zug, huizen huis, brieven brief, bomen boom,
    afspraken afspraak, flessen fles, kaartjes kaart, auto's auto, vergaderingen vergadering, kinderen kind`));

Deno.test("an umlaut may be typed as ae, oe or ue, in the query or in the text", async () => {
  await assertFindEachOther("Tuer Tür, Tueren Tür, Oel Öl, Fluege Flüge, Kaese Käse, kuendigen Kündigung");
  assert.deepEqual((await similar("Müller", ["Mueller", "Müller", ...OTHERS])).sort(), ["Mueller", "Müller"]);
  assert.deepEqual(await similar("poet", ["pot", "poet"]), ["poet"]);
  assert.deepEqual(await similar("fuer ueber", ["fuer ueber", "für über"]), []);
});

Deno.test("a compound and its parts find each other", () =>
  assertFindEachOther(`Stromrechnung Rechnungen, Stromrechnungen Rechnung, Mietvertrag Verträge,
    Rechnungsnummer Rechnung, tandartsafspraak afspraak, tandartsafspraak tandarts, zorgverzekering verzekeringen`));

Deno.test("a word that is found nowhere finds the spellings one edit away", async () => {
  const cases = {
    landlord: "landlrod alndlord landlodr lanldord landord andlord landlorrd lendlord landlrods",
    code: "cdoe ocde coed",
    München: "Muenchen",
    квартира: "кваритра вкартира",
  };
  for (const [written, slips] of Object.entries(cases)) {
    for (const slip of slips.split(" ")) {
      assert.deepEqual(await similar(slip, [...OTHERS, written]), [written], slip);
    }
  }
  assert.deepEqual(await similar("lnadlrod", ["landlord"]), []);
});

Deno.test("a word that is found, and a number, are not corrected", async () => {
  assert.deepEqual(await similar("horse", ["house", "horse"]), ["horse"]);
  assert.deepEqual(await similar("20261", ["20262"]), []);
});

Deno.test("function words count for nothing", async () => {
  const texts = ["Where is the one that I don't have", "Wo ist die, für wen", "Waar is het, en van wie"];
  for (
    const query of [...texts, "where is the xyzzy", "a I", "whree"].map((text) => text.replace("one", ""))
  ) {
    assert.deepEqual(await similar(query, texts), [], query);
  }
});

Deno.test("more words, rarer words, the title and the word itself rank higher", async () => {
  for (
    const [query, ...ranked] of [
      [
        "when is the boiler service?",
        "A\nboiler service",
        "B\nboiler room",
        "C\ncar service",
        "D\nbus service",
      ],
      ["boiler", "Boiler\nin the cellar", "Cellar\nhas a boiler"],
      ["Rechnung", "A\nRechnung", "B\nRechnungen", "C\nStromrechnung"],
    ]
  ) {
    assert.deepEqual((await similar(query, ranked.toReversed())).slice(0, 2), ranked.slice(0, 2), query);
  }
});

Deno.test("a quoted phrase must still occur", async () => {
  const texts = ["the blue door needs paint", "paint the door blue"];
  assert.deepEqual(await similar('"blue door" painters', texts), [texts[0]]);
  assert.deepEqual(await similar('"bleu door" paint', texts), []);
});

Deno.test("unspaced text is found by a part of the query", async () => {
  assert.deepEqual(await similar("東京の会議はいつ", ["明日は東京で会議です", "大阪"]), [
    "明日は東京で会議です",
  ]);
});

Deno.test("there are at most ten, none of them found already, and none once five were found", async () => {
  const texts = Array.from({ length: 20 }, (_, index) => `tent ${index + 10}`);
  assert.deepEqual(await similar("tent", texts, texts.slice(0, 4)), texts.slice(4, 14));
  assert.deepEqual(await similar("tent", texts, texts.slice(0, 5)), []);
});

Deno.test("signs in a query are never read as a pattern", async () => {
  const unit = fc.constantFrom(..."\\^$.*+?()[]{}|/-' aeszy𝒳𐐨東", "\ud800");
  await fc.assert(
    fc.asyncProperty(fc.string({ unit, maxLength: 40 }), async (query) => {
      assert.deepEqual(await similar(query, ["milk (or .* brød)"]), []);
    }),
    { seed: 1, numRuns: runs(500) },
  );
});

Deno.test("a long query finds what its known words find", async () => {
  const unknown = Array.from({ length: 100 }, (_, index) => `xq${index}zzv`).join(" ");
  const texts = [...OTHERS, "the landlord's plumber", "a plumber", "Stromrechnung"];
  for (const query of ["landlrod plumbers", "Rechnungen", "where is it"]) {
    assert.deepEqual(await similar(`${unknown} ${query}`, texts), await similar(query, texts));
  }
});
