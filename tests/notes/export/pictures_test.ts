import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { DENO_FLAGS } from "../../../lib/cli/runtime.ts";
import { ROOT } from "../../support/client.ts";
import { pdfOf } from "../../support/pdfs.ts";
import { outputOf } from "../../support/programs.ts";
import { tempDir } from "../../support/temp.ts";
import { workplace } from "./support.ts";

const PNG = Deno.readFileSync(join(ROOT, "fixtures/notes/whiteboard.png"));
const HEIC = Buffer.from("\0\0\0\x18ftypheic\0\0\0\0mif1heic");
const TIFF = Buffer.from("II*\0\x08\0\0\0\0\0\0\0\0\0");

/** Exports a note of these files on a machine that has no program but this `sips`, if that. */
async function exported(files, sips) {
  using place = workplace({ notes: [["Files", ...files]] });
  using bin = tempDir();
  if (sips) Deno.writeTextFileSync(join(bin.path, "sips"), `#!/bin/sh\n${sips}`, { mode: 0o755 });
  const command = [Deno.execPath(), "run", ...DENO_FLAGS, join(ROOT, "main.ts"), ...place.args(place.out)];
  const summary = await outputOf(command, { env: { PATH: bin.path } });
  const folder = join(place.out, "iCloud/Notes");
  const markdown = Deno.readTextFileSync(join(folder, "Files.md"));
  return {
    summary,
    lines: markdown.replaceAll("attachments/", "").split("\n").filter((line) => line.includes("](")).map((
      line,
    ) => line.trim()),
    files: Object.fromEntries(Array.from(Deno.readDirSync(join(folder, "attachments")), ({ name }) => [
      name,
      Deno.readTextFileSync(join(folder, "attachments", name)),
    ])),
  };
}

Deno.test("a picture that Obsidian cannot show is exported as it is, and as a JPEG that the note shows", async () => {
  const { summary, lines, files } = await exported([
    { image: "a.HEIC", content: HEIC },
    { file: "b.tiff", content: TIFF },
    { image: "c.jpg", content: HEIC },
    { file: "d", content: HEIC },
  ], `[ "$1 $2 $3 $8" = "-s format jpeg --out" ] && printf %s "\${7##*/}" > "$9"`);
  assert.deepEqual(lines, [
    "![a.HEIC](a.jpg) [original](a.HEIC)",
    "![b.tiff](b.jpg) [original](b.tiff)",
    "![c.jpg](c.jpg) [original](c.heic)",
    "![d](d.jpg) [original](d.heic)",
  ]);
  assert.deepEqual([files["a.HEIC"], files["a.jpg"], files["b.jpg"]], [`${HEIC}`, "a.HEIC", "b.tiff"]);
  assert.match(summary, /^Exported 1 note and 8 attached files to [^\n]*\n$/);
});

Deno.test("a picture that cannot be converted is kept, linked and named in the summary", async () => {
  for (const [sips, why] of [[undefined, /sips.*not available/], ["exit 0", /could not convert/]]) {
    const { summary, lines, files } = await exported([{ image: "a.heic", content: HEIC }], sips);
    assert.deepEqual([lines, files], [["[a.heic](a.heic)"], { "a.heic": `${HEIC}` }]);
    assert.match(summary, why);
  }
});

Deno.test("a file without an extension gets the one that its bytes call for", async () => {
  const { lines } = await exported([
    { image: "pasted", uti: "public.jpeg", content: PNG },
    { file: "unknown", uti: "public.data", content: PNG },
    { file: "Scan-10.30", uti: "public.data", content: pdfOf(["a"]) },
    { image: "wrong.heic", content: PNG },
    { file: "README", uti: "public.data", content: "BMW and other words" },
    { file: "weights.csv", content: "BMI,kg" },
  ]);
  assert.deepEqual(lines, [
    "![pasted](pasted.png)",
    "![unknown](unknown.png)",
    "[Scan-10.30](Scan-10.30.pdf)",
    "![wrong.heic](wrong.png)",
    "[README](README)",
    "[weights.csv](weights.csv)",
  ]);
});

Deno.test("a drawing in SVG, and a PDF with a dot in its name, get their extensions", async () => {
  const { lines } = await exported([
    { file: "logo", uti: "public.svg-image", content: "<svg/>" },
    { file: "map", uti: "public.svg-image", content: '<?xml version="1.0"?><svg/>' },
    { file: "Mr.Smith", uti: "com.adobe.pdf", content: pdfOf(["a"]) },
    { file: "b.PDF", uti: "com.adobe.pdf", content: pdfOf(["a"]) },
  ]);
  assert.deepEqual(lines, [
    "![logo](logo.svg)",
    "![map](map.svg)",
    "[Mr.Smith](Mr.Smith.pdf)",
    "[b.PDF](b.PDF)",
  ]);
});
