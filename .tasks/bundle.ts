// Writes the server as one JavaScript file that needs only Deno.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { brotliCompressSync, constants } from "node:zlib";
import { PRODUCT_NAME } from "../lib/common/product.ts";
import { minified } from "./minified.ts";
import { deno, ROOT, runTask } from "./programs.ts";

export const DIST = join(ROOT, "dist");
// Unminified, it would hold the paths of the machine that built it.
const BUNDLE = ["bundle", "--quiet", "--frozen-lockfile", "--minify"];
// As code, these would make the bundle several times as large and slow every start.
const PACKED = ["unpdf/pdfjs", "jschardet", "iconv-lite", "file-type"];
// The highest, 11, takes three times as long over the whole bundle, for 4% of its size.
const QUALITY = 9;
// For those that are CommonJS and ask for a built-in module.
const REQUIRE = "const require = process.getBuiltinModule;";

export async function bundle(): Promise<string> {
  const output = join(DIST, `${PRODUCT_NAME}.js`);
  const external = PACKED.map((library) => `--external=${library}`);
  let bundled = await minified("main.ts", external);
  for (const library of PACKED) bundled = await withPacked(bundled, library);
  await Deno.mkdir(DIST, { recursive: true });
  await Deno.writeTextFile(output, inAscii(bundled));
  return output;
}

/**
 * One other character makes V8 decode the whole file and hold it at two bytes each, which slows every start. The
 * minifier leaves them only in regular expressions and raw templates.
 */
function inAscii(code: string): string {
  const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return code
    .replace(
      /String\.raw`(?:\\.|[^`\\])*`/gs,
      (template) => template.replace(/[^\0-\x7f]/g, (char) => `\${"${escaped(char)}"}`),
    )
    .replace(/\\[\0-\x7f]|\\?([^\0-\x7f])/g, (whole, char?: string) => char ? escaped(char) : whole);
}

/** Puts a library in compressed, to be unpacked when it is first imported. */
async function withPacked(bundled: string, library: string): Promise<string> {
  const [before, after, ...more] = bundled.split(`import("${library}")`);
  if (after === undefined || more.length > 0) throw new Error(`The bundle must import ${library} once.`);
  // `debug` tries for supports-color, and does without.
  const code = await deno(
    ...BUNDLE,
    "--external=supports-color",
    fileURLToPath(import.meta.resolve(library)),
  );
  // Deno may give it a `require` of its own, which refuses a data: address.
  const packed = brotliCompressSync(
    REQUIRE + code.replace("createRequire(import.meta.url)", 'createRequire("/")'),
    { params: { [constants.BROTLI_PARAM_QUALITY]: QUALITY } },
  );
  const unpacked = `process.getBuiltinModule("node:zlib")
    .brotliDecompressSync(Uint8Array.fromBase64("${packed.toBase64()}"))`;
  return `${before}import("data:text/javascript;base64," + ${unpacked}.toBase64())${after}`;
}

if (import.meta.main) await runTask(async () => `Wrote ${await bundle()}`);
