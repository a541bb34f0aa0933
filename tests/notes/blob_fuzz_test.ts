// Each parser of stored data gets thousands of mutated inputs. It must give a result or report damage.
import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { ToolError } from "../../lib/common/errors.ts";
import { toMarkdown } from "../../lib/notes/document/to_markdown.ts";
import { compileSmartFolder } from "../../lib/notes/library/smart_folder.ts";
import { readPageOrder } from "../../lib/notes/store/blobs/gallery.ts";
import { decoded } from "../../lib/notes/store/blobs/protobuf.ts";
import { readRecording } from "../../lib/notes/store/blobs/recording.ts";
import { readTable } from "../../lib/notes/store/blobs/table.ts";
import { readContent } from "../../lib/notes/store/content.ts";
import { readWords } from "../../lib/notes/store/words.ts";
import { readImageHeader } from "../../lib/system/image_header.ts";
import { audioBlob, bodyBlob, galleryBlob, tableBlob } from "../simulated_mac/notes/blobs.ts";
import { runs, seededRandom } from "../support/random.ts";

const INPUTS = runs(10_000);
const RAW = { compression: "none" };
const NO_ROWS = { find: () => undefined };

function mutated(bytes, random) {
  let result = [...bytes];
  for (let edits = 1 + random.below(3); edits > 0; edits--) {
    const at = random.below(result.length);
    const kind = random.below(12);
    if (kind < 8) {
      result[at] = random.pick([0, 1, 2, 0x7f, 0xff, random.below(256), result[at] + 1, result[at] - 1]);
    } else if (kind === 8) result.splice(at, 1 + random.below(8));
    else if (kind === 9) result.splice(at, 0, ...Array(9).fill(0xff), 1);
    else if (kind === 10) result.splice(at, 0, ...result.slice(random.below(result.length)).slice(0, 30));
    else result = Array.from({ length: random.below(40) }, () => random.below(256));
  }
  return Uint8Array.from(result);
}

/** `parse` returns nothing for damage. Both outcomes must be common, or the mutations reach nothing. */
function fuzz(name, sample, parse, pack = (bytes) => gzipSync(bytes, { level: 0 })) {
  Deno.test(`mutated ${name} give a result or are reported as damaged`, () => {
    const random = seededRandom(name.length);
    let results = 0;
    for (let i = 0; i < INPUTS; i++) if (parse(pack(mutated(sample, random))) !== undefined) results++;
    assert.ok(results > INPUTS / 20 && results < INPUTS * 0.95, `${results} gave a result`);
  });
}

const BODY = [
  { style: "title", text: "Tïtle 💻" },
  { style: "numbered", start: 3, indent: 2, quote: 1, align: "center", text: "item" },
  {
    done: true,
    text: [{
      baseline: "sub",
      color: "#ff0000",
      size: 12,
      font: "Menlo",
      link: "https://example.com/",
      text: "x",
    }, { tag: "t" }],
  },
];

fuzz("bodies", bodyBlob(BODY, RAW), (blob) => {
  readWords(blob, () => NO_ROWS);
  const { state, document } = readContent(blob, NO_ROWS);
  return state === "undecodable" ? undefined : toMarkdown(document);
});
fuzz(
  "tables",
  tableBlob([["a", "b"], ["", "d"]], { ...RAW, deletedRows: [["x", "y"]] }),
  (blob) => decoded(() => readTable(blob)),
);
fuzz(
  "transcripts",
  audioBlob("one two", { summary: "s" }),
  (blob) => decoded(() => readRecording(blob)),
  (bytes) => bytes,
);
fuzz("galleries", galleryBlob(["A", "B"], RAW), (blob) => decoded(() => readPageOrder(blob)));
fuzz(
  "picture headers",
  Uint8Array.of(255, 216, 255, 224, 0, 4, 0, 0, 255, 192, 0, 17, 8, 0, 9, 0, 9),
  readImageHeader,
  (bytes) => bytes,
);

Deno.test("random smart-folder rules select or are unsupported", () => {
  const random = seededRandom(5);
  const names =
    "and or not deleted pinned tag tagged folder attachmentSection checklistCompleted sharedParticipant creationDateRange modificationDateRelativeRange constructor"
      .split(" ");
  const number = () => random.pick([0, 1, 4, 6, -1, 1.5, 1e15, 1e300, null, "6"]);
  const rule = (depth) => ({ [random.pick(names)]: value(depth) });
  const value = (depth) =>
    random.pick([
      () => random.pick([true, false, "TAG", number()]),
      () => ({ type: number(), customAmount: number(), customUnit: number(), fromDate: number() }),
      () => depth > 3 ? [] : random.pick([rule(depth + 1), [rule(depth + 1), rule(depth + 1)]]),
    ])();
  const account = { key: 1 };
  const library = {
    folderOf: () => ({ isTrash: false, account }),
    flagsOf: () => ({}),
    digestOf: () => ({ tags: [], sections: [], mentions: [] }),
  };
  const note = { pinned: false, createdAt: 0, modifiedAt: 0 };
  const now = Temporal.ZonedDateTime.from("2026-03-29T12:00[Europe/Berlin]");
  const outcomes = new Set();
  for (let i = 0; i < INPUTS; i++) {
    const json = JSON.stringify({ type: rule(0) });
    const smartQuery = i % 4
      ? json
      : new TextDecoder().decode(mutated(new TextEncoder().encode(json), random));
    try {
      outcomes.add(compileSmartFolder({ name: "S", smartQuery, account }, library, now).selects(note));
    } catch (error) {
      assert.ok(error instanceof ToolError, `${smartQuery}: ${error}`);
      outcomes.add(error.code);
    }
  }
  assert.deepEqual(outcomes, new Set([true, false, "unsupported"]));
});
