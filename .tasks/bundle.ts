// Writes the server as one JavaScript file that needs only Deno.
import { join } from "node:path";
import process from "node:process";
import { brotliCompressSync } from "node:zlib";
import { PRODUCT_NAME } from "../lib/common/product.ts";
import { deno, ROOT, runTask } from "./programs.ts";

export const DIST = join(ROOT, "dist");
const PDF_LIBRARY = "unpdf/pdfjs";
const SLOW_IMPORT = /import\{([^}]+)\}from"(node:(?:crypto|fs|stream\/consumers|zlib))";/g;

export async function bundle(): Promise<string> {
  const output = join(DIST, `${PRODUCT_NAME}.js`);
  // Unminified, it would hold the paths of the machine that built it.
  await deno(
    "bundle",
    "--quiet",
    "--frozen-lockfile",
    "--minify",
    `--external=${PDF_LIBRARY}`,
    "--output",
    output,
    "main.ts",
  );
  await Deno.writeTextFile(output, await withPdfLibrary(withLateImports(await Deno.readTextFile(output))));
  return output;
}

/** Bundling moves every built-in module to the start. The slow ones now wait for their first use. */
function withLateImports(bundled: string): string {
  return bundled.replace(SLOW_IMPORT, (statement, list: string, module: string) => {
    const imported = list.split(",").map((entry) => entry.split(" as "));
    const exported: Record<string, unknown> = { ...process.getBuiltinModule(module) };
    const isFunction = (name = ""): boolean => /^[a-z]/.test(name) && typeof exported[name] === "function";
    if (!imported.every(([name]) => isFunction(name))) return statement;
    return imported.map(([name, local = name]) =>
      `function ${local}(...args){return process.getBuiltinModule("${module}").${name}(...args)}`
    ).join("");
  });
}

/** As code, PDF.js would double the bundle and slow every start. Compressed, it waits for the first PDF. */
async function withPdfLibrary(bundled: string): Promise<string> {
  const [before, after, ...more] = bundled.split(`import("${PDF_LIBRARY}")`);
  if (after === undefined || more.length > 0) throw new Error(`The bundle must import ${PDF_LIBRARY} once.`);
  const packed = brotliCompressSync(await Deno.readFile(new URL(import.meta.resolve(PDF_LIBRARY))));
  const unpacked = `process.getBuiltinModule("node:zlib")
    .brotliDecompressSync(Uint8Array.fromBase64("${packed.toBase64()}"))`;
  return `${before}import("data:text/javascript;base64," + ${unpacked}.toBase64())${after}`;
}

if (import.meta.main) await runTask(async () => `Wrote ${await bundle()}`);
