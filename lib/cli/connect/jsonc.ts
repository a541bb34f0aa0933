// Edits of JSON with comments that touch no other character. jsonc-parser's own `modify` reformats the lines
// around an edit, and removes the comments beside what it removes.
import {
  createScanner,
  findNodeAtLocation,
  type Node,
  type ParseError,
  parseTree,
  visit,
} from "jsonc-parser";

export interface Inserted {
  text: string;
  /** What came with the property, on each side of it. */
  before: string;
  after: string;
}

/** The tree, and the offsets of what is wrong with it. */
export function parse(text: string, allowTrailingComma = true): { root?: Node; errors: number[] } {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\uFEFF/, " "), errors, {
    allowTrailingComma,
    allowEmptyContent: true,
  });
  return { root, errors: errors.map(({ offset }) => offset) };
}

function nodeAt(text: string, path: string[]): Node | undefined {
  const { root } = parse(text);
  return root && findNodeAtLocation(root, path);
}

function propertyAt(text: string, path: string[]): Node {
  const property = nodeAt(text, path)?.parent;
  if (!property) throw new Error(`"${path.join(".")}" could not be edited. Is a key in the file twice?`);
  return property;
}

const endOf = ({ offset, length }: Node): number => offset + length;
const newlineOf = (text: string): string => /\r?\n/.exec(text)?.[0] ?? "\n";

function splice(text: string, start: number, end: number, content = ""): string {
  return text.slice(0, start) + content + text.slice(end);
}

/** Adds a property, and the objects around it that are missing. It comes first, so no other needs a comma. */
export function insert(text: string, path: string[], value: unknown): Inserted {
  const depth = path.findLastIndex((_, index) => nodeAt(text, path.slice(0, index)));
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const nested = path.slice(Math.max(depth, 0)).reduceRight((inner, key) => ({ [key]: inner }), value);
  const json = JSON.stringify(nested, null, unit);
  const parent = nodeAt(text, path.slice(0, Math.max(depth, 0)));
  let [at, added] = [text.length, `${/[^\n\uFEFF]$/.test(text) ? "\n" : ""}${json}\n`];
  if (parent) {
    at = parent.offset + 1;
    at += /^[ \t]*\/\/[^\r\n]*/.exec(text.slice(at))?.[0].length ?? 0;
    const isEmpty = !parent.children?.length;
    const lineEnd = /^[ \t]*\r?\n/.test(text.slice(at)) ? "" : `\n${isEmpty ? "" : unit}`;
    const indent = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", parent.offset) + 1))?.[0] ?? "";
    added = `${json.slice(1, -2)}${isEmpty ? "" : ","}${lineEnd}`.replaceAll("\n", `\n${indent}`);
  }
  added = added.replaceAll("\n", newlineOf(text));
  const edited = splice(text, at, at, added);
  const property = propertyAt(edited, path);
  return {
    text: edited,
    before: edited.slice(at, property.offset),
    after: edited.slice(endOf(property), at + added.length),
  };
}

/** Takes back an `insert`, unless what it added around the property has changed. */
export function uninsert({ text, before, after }: Inserted, path: string[]): string | undefined {
  const property = propertyAt(text, path);
  const [head, tail] = [text.slice(0, property.offset), text.slice(endOf(property))];
  if (!head.endsWith(before) || !tail.startsWith(after)) return undefined;
  const edited = head.slice(0, head.length - before.length) + tail.slice(after.length);
  // A neighbour that came later may have brought a comma.
  return parse(edited, false).errors.length > parse(text, false).errors.length ? undefined : edited;
}

export function remove(text: string, path: string[]): string {
  const property = propertyAt(text, path);
  const commaAfter = (node?: Node): number | undefined => {
    if (!node) return undefined;
    const scanner = createScanner(text, true);
    scanner.setPosition(endOf(node));
    scanner.scan();
    return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
  };
  const comma = commaAfter(property) ??
    commaAfter(property.parent?.children?.findLast(({ offset }) => offset < property.offset));
  const part = (start: number, end: number): string =>
    comma !== undefined && comma >= start && comma < end
      ? text.slice(start, comma) + text.slice(comma + 1, end)
      : text.slice(start, end);
  const [head, tail] = [part(0, property.offset), part(endOf(property), text.length)];
  return (/^[ \t]*\r?\n/.test(tail) ? head.replace(/\r?\n[ \t]*$/, "") : head) + tail;
}

/** Sets a value. The comments inside the old one move in front of the new. */
export function set(text: string, path: string[], value: unknown): string {
  const node = nodeAt(text, path);
  if (!node) return insert(text, path, value).text;
  const old = text.slice(node.offset, endOf(node));
  let comments = "";
  visit(old, { onComment: (at, length) => void (comments += old.slice(at, at + length) + newlineOf(text)) });
  return splice(text, node.offset, endOf(node), comments + JSON.stringify(value));
}

/** Adds to the end of an array. */
export function append(text: string, path: string[], values: string[]): string {
  const last = nodeAt(text, path)?.children?.at(-1);
  if (!last) return set(text, path, values);
  return splice(text, endOf(last), endOf(last), values.map((value) => `, ${JSON.stringify(value)}`).join(""));
}
