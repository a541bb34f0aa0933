import assert from "node:assert/strict";
import { existsSync, globSync } from "node:fs";
import { dirname, join } from "node:path";
import { marked } from "marked";
import { ROOT } from "./support/client.ts";

const PAGES = ["README.md", ...globSync("docs/*.md", { cwd: ROOT })];

function tokensOf(page, type) {
  const found = [];
  marked.walkTokens(marked.lexer(Deno.readTextFileSync(join(ROOT, page))), (token) => {
    if (token.type === type) found.push(token);
  });
  return found;
}

/** As GitHub makes them. */
function anchorsOf(page) {
  return tokensOf(page, "heading").map(({ text }) =>
    text.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-")
  );
}

function linksOf(page) {
  return tokensOf(page, "link").filter(({ href }) => !URL.canParse(href)).map(({ href }) => {
    const [path, anchor] = href.split("#");
    return { page, file: path ? join(dirname(page), path) : page, anchor };
  });
}

Deno.test("every link in the manual leads to a file and a heading that exist", () => {
  const broken = PAGES.flatMap(linksOf).filter(({ file, anchor }) =>
    !existsSync(join(ROOT, file)) || (anchor && !anchorsOf(file).includes(anchor))
  );
  assert.deepEqual(broken, []);
});

Deno.test("the README links to every page", () => {
  const linked = ["README.md", ...linksOf("README.md").map(({ file }) => file)];
  assert.deepEqual(PAGES.filter((page) => !linked.includes(page)), []);
});

Deno.test("every source file that the contributor page names exists", () => {
  const paths = tokensOf("docs/contributing.md", "codespan").map(({ text }) => text)
    .filter((text) => /^[\w.]+\/[\w/.]*(\.ts|\/)$/.test(text));
  const starts = ["", "lib", "lib/notes", "lib/reminders", "lib/notes/write"];
  assert.ok(paths.length > 20);
  assert.deepEqual(paths.filter((path) => !starts.some((start) => existsSync(join(ROOT, start, path)))), []);
});
