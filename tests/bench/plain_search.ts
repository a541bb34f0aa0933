import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { unwrap } from "../../lib/notes/store/blobs/protobuf.ts";
import { readText } from "../../lib/notes/store/blobs/text_object.ts";
import { tempDir } from "../support/temp.ts";

/** The baseline: copy the store, then inflate every body, lower-case its text and count those with the word. */
export function plainSearch(store, word) {
  using dir = tempDir();
  const copy = join(dir.path, "copy.sqlite");
  Deno.copyFileSync(store, copy);
  using db = new DatabaseSync(copy, { readOnly: true });
  return db.prepare("SELECT ZDATA FROM ZICNOTEDATA WHERE ZDATA IS NOT NULL AND ZCRYPTOTAG IS NULL").all()
    .filter(({ ZDATA }) => readText(unwrap(ZDATA)).toLowerCase().includes(word)).length;
}
