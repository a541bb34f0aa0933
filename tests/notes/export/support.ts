import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { parse } from "yaml";
import { createApp, realHost } from "../../../lib/cli/app.ts";
import { runExport } from "../../../lib/cli/export.ts";
import { parseCommandLine } from "../../../lib/cli/options.ts";
import { buildStore } from "../../simulated_mac/notes/store.ts";
import { tempDir } from "../../support/temp.ts";

export const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
export const textOf = (node) =>
  nodesOf(node).map(({ type, value = "" }) => type === "html" ? "" : type === "break" ? "\n" : value).join(
    "",
  );

/** Everything below `dir`, sorted. A folder's path ends in a slash. */
export function pathsIn(dir, prefix = "") {
  return Array.from(Deno.readDirSync(dir)).flatMap(({ name, isDirectory }) =>
    isDirectory ? [`${prefix}${name}/`, ...pathsIn(join(dir, name), `${prefix}${name}/`)] : prefix + name
  ).sort();
}

/** A store, built from a spec or given as a folder, and a place to export it to. For `using`. */
export function workplace(source) {
  const dir = tempDir();
  const store = typeof source === "string" ? source : join(dir.path, "store");
  const library = store === source ? undefined : buildStore(store, source);
  const args = (out) => ["--notes-dir", store, "--data-dir", join(dir.path, "data"), "export", out];
  return {
    ...dir,
    store,
    library,
    args,
    out: join(dir.path, "out"),
    /** An export that must succeed, and whose relative links must all lead somewhere inside it. */
    async export(name = "out", options = []) {
      const out = join(dir.path, name);
      const { code, stdout, stderr } = await exportInProcess([...options, ...args(out)]);
      assert.deepEqual([code, stderr], [0, ""]);
      const paths = pathsIn(out);
      const read = (path) => Deno.readTextFileSync(join(out, path));
      const notes = paths.filter((path) => path.endsWith(".md") && read(path).startsWith("---"));
      return {
        summary: stdout,
        paths,
        notes: Object.fromEntries(notes.map((path) => [path, readNote(out, path)])),
        read,
      };
    },
  };
}

/** Quicker than starting the program, which the tests of failures do. */
export async function exportInProcess(args) {
  const { command, options } = parseCommandLine(args);
  const app = createApp(options, realHost(options));
  const printed = { stdout: "", stderr: "" };
  const { log, error } = console;
  console.log = (line) => printed.stdout += `${line}\n`;
  console.error = (line) => printed.stderr += `${line}\n`;
  try {
    const code = await runExport(app, command.dir, new AbortController().signal);
    return { code, ...printed };
  } finally {
    Object.assign(console, { log, error });
    await app.close();
  }
}

/** A note's file as independent YAML and GFM parsers read it. A relative link is given from the export's top. */
function readNote(out, path) {
  const [, yaml, body] = /^---\n([^]*?)\n---\n([^]*)$/.exec(Deno.readTextFileSync(join(out, path)));
  const tree = fromMarkdown(body, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
  const all = (type) => nodesOf(tree).filter((node) => node.type === type);
  const links = nodesOf(tree).filter(({ url }) => url).map(({ url }) => {
    if (URL.canParse(url)) return url;
    const target = join(dirname(path), decodeURIComponent(url));
    assert.ok(
      !/[#?]/.test(url) && !target.startsWith("..") && existsSync(join(out, target)),
      `${path}: ${url}`,
    );
    return target;
  });
  return {
    front: parse(yaml),
    body,
    all,
    links,
    text: textOf(tree),
    tables: all("table").map(({ children }) => children.map((row) => row.children.map(textOf))),
    items: all("listItem").map(({ checked, children }) => ({ text: textOf(children[0]), done: checked })),
    modified: Deno.statSync(join(out, path)).mtime.getTime(),
  };
}
