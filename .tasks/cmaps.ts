// Packs Adobe's character maps for Chinese, Japanese and Korean fonts into lib/system/pdf/cmaps.json.
// They come from pdfjs-dist, which is 40 MB and brings a native library, so we do not depend on it.
// Usage: deno run -A .tasks/cmaps.ts <the cmaps folder of an unpacked pdfjs-dist>
import { Buffer } from "node:buffer";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { ROOT } from "./programs.ts";

const [folder = "."] = Deno.args;
const files = readdirSync(folder).filter((name) => name.endsWith(".bcmap")).sort()
  .map((name) => ({ name, bytes: readFileSync(join(folder, name)) }));
const packed = {
  licence: readFileSync(join(folder, "LICENSE"), "utf8").replace(/^%%Copyright: ?/gm, ""),
  sizes: Object.fromEntries(files.map(({ name, bytes }) => [name, bytes.length])),
  // In one piece, since the maps are much alike.
  brotli: brotliCompressSync(Buffer.concat(files.map(({ bytes }) => bytes))).toBase64(),
};
await Deno.writeTextFile(join(ROOT, "lib/system/pdf/cmaps.json"), `${JSON.stringify(packed, null, 2)}\n`);
