// Checks that the imports of lib/ run one way, and never in a circle. docs/contributing.md shows the layers.
import { dirname, join, relative } from "node:path";
import { ROOT, runTask } from "./programs.ts";

/** From the top down. A part may import itself and the rows below it, but no other part of its own row. */
const LAYERS = [
  ["cli"],
  ["tools"],
  ["view"],
  ["mcp", "notes", "reminders"],
  ["history"],
  ["system"],
  ["common"],
];
const DOMAIN_LAYERS = [
  ["notes", "reminders"],
  ["undo", "read", "export"],
  ["format", "write"],
  ["context"],
  ["written"],
  ["search", "saved"],
  ["library"],
  ["app", "smart"],
  ["store"],
  ["source"],
  ["model"],
  ["arguments"],
  ["document"],
];
/** Packages that only one place may import. */
const CONFINED = { "@modelcontextprotocol/sdk": "mcp/", "node:sqlite": "system/sqlite.ts" };

const IMPORT = /(?:\bfrom|\bimport\(?)\s*"([^"\s]+)"/g;

function importsIn(source: string): string[] {
  return [...source.matchAll(IMPORT)].map(([, specifier = ""]) => specifier);
}

/** What is wrong with the imports of one file. `path` is relative to lib/. */
export function wrongImports(path: string, source: string): string[] {
  return importsIn(source).flatMap((specifier) => {
    const problem = specifier.startsWith(".")
      ? layerProblem(path, join(dirname(path), specifier))
      : packageProblem(path, specifier);
    return problem ? [`lib/${path} imports ${specifier}: ${problem}.`] : [];
  });
}

/** The import cycles among these sources, by path. Imports of types count, and so do late ones. */
export function importCycles(sources: Map<string, string>): string[] {
  const cleared = new Set<string>();
  const visit = (path: string, trail: string[]): string[] => {
    if (trail.includes(path)) {
      return [`Import cycle: ${[...trail.slice(trail.indexOf(path)), path].join(" → ")}`];
    }
    if (cleared.has(path)) return [];
    cleared.add(path);
    return [...new Set(importsIn(sources.get(path) ?? ""))].filter((specifier) => specifier.startsWith("."))
      .flatMap((specifier) => visit(join(dirname(path), specifier), [...trail, path]));
  };
  return [...sources.keys()].flatMap((path) => visit(path, []));
}

function layerProblem(from: string, to: string): string | undefined {
  const [[source = "", sourcePart = ""], [target = "", targetPart = ""]] = [partsOf(from), partsOf(to)];
  // The Swift sources, which the daemon is built from.
  if (to.startsWith("../swift/")) return undefined;
  if (source !== target) return orderProblem(LAYERS, source, target);
  // Whatever read the store itself would see what is hidden.
  if (source === "notes" && targetPart === "store" && !["library", "store"].includes(sourcePart)) {
    return "only library/ may read the store";
  }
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
  const sources = new Map(sourceFiles(lib).map((file) => [relative(lib, file), Deno.readTextFileSync(file)]));
  const wrong = [...sources].flatMap(([path, source]) => wrongImports(path, source));
  wrong.push(...importCycles(sources));
  if (wrong.length > 0) return Promise.reject(new Error(wrong.join("\n")));
  return Promise.resolve(`Checked the imports of ${sources.size} files`);
}

if (import.meta.main) await runTask(checkLayers);
