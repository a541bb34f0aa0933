// Checks that the imports of lib/ run one way. docs/contributing.md shows the layers.
import { dirname, join, relative } from "node:path";
import { ROOT, runTask } from "./programs.ts";

/** From the top down. A part may import itself and the rows below it, but no other part of its own row. */
const LAYERS = [["cli"], ["tools"], ["mcp", "notes", "reminders"], ["history"], ["system"], ["common"]];
const DOMAIN_LAYERS = [
  ["notes", "reminders"],
  ["undo", "read", "export"],
  ["format", "write"],
  ["context"],
  ["written"],
  ["search", "saved"],
  ["library"],
  ["app"],
  ["store"],
  ["source"],
  ["model"],
  ["document"],
];
/** Packages that only one place may import. */
const CONFINED = { "@modelcontextprotocol/sdk": "mcp/", "node:sqlite": "system/sqlite.ts" };

const IMPORT = /(?:\bfrom|\bimport\(?)\s*"([^"\s]+)"/g;

/** What is wrong with the imports of one file. `path` is relative to lib/. */
export function wrongImports(path: string, source: string): string[] {
  return [...source.matchAll(IMPORT)].flatMap(([, specifier = ""]) => {
    const problem = specifier.startsWith(".")
      ? layerProblem(path, join(dirname(path), specifier))
      : packageProblem(path, specifier);
    return problem ? [`lib/${path} imports ${specifier}: ${problem}.`] : [];
  });
}

function layerProblem(from: string, to: string): string | undefined {
  const [[source = "", sourcePart = ""], [target = "", targetPart = ""]] = [partsOf(from), partsOf(to)];
  // The Swift sources, which the daemon is built from.
  if (to.startsWith("../swift/")) return undefined;
  if (source !== target) return orderProblem(LAYERS, source, target);
  const isDomain = source === "notes" || source === "reminders";
  return isDomain && sourcePart !== targetPart
    ? orderProblem(DOMAIN_LAYERS, sourcePart, targetPart)
    : undefined;
}

function orderProblem(layers: string[][], source: string, target: string): string | undefined {
  const rowOf = (part: string): number => layers.findIndex((row) => row.includes(part));
  const unknown = [source, target].find((part) => rowOf(part) < 0);
  if (unknown) return `"${unknown}" is not a layer that .tasks/layers.ts knows`;
  return rowOf(source) < rowOf(target) ? undefined : `${target} is not below ${source}`;
}

function packageProblem(path: string, specifier: string): string | undefined {
  const [, home] = Object.entries(CONFINED).find(([name]) => specifier.startsWith(name)) ?? [];
  return home && !path.startsWith(home) ? `only lib/${home} may` : undefined;
}

function partsOf(path: string): string[] {
  return path.replace(/\.\w+$/, "").split("/");
}

function* sourceFiles(folder: string): Generator<string> {
  for (const { name, isDirectory } of Deno.readDirSync(folder)) {
    if (isDirectory) yield* sourceFiles(join(folder, name));
    else if (/\.[jt]s$/.test(name)) yield join(folder, name);
  }
}

function checkLayers(): Promise<string> {
  const lib = join(ROOT, "lib");
  const files = [...sourceFiles(lib)];
  const wrong = files.flatMap((file) => wrongImports(relative(lib, file), Deno.readTextFileSync(file)));
  if (wrong.length > 0) return Promise.reject(new Error(wrong.join("\n")));
  return Promise.resolve(`Checked the imports of ${files.length} files`);
}

if (import.meta.main) await runTask(checkLayers);
