// What the server asks of the workflow, and the JSON that carries it.
import { ToolError } from "../../../common/errors.ts";

/** What `setup` tries, and switches on, one by one. */
export const OPERATIONS = ["append", "addTags", "removeTags", "pin", "unpin", "attach", "create"] as const;
export type Operation = typeof OPERATIONS[number];

/**
 * Shortcuts knows no ids. The workflow acts only if its search finds one note, whose name is `title` and whose
 * text holds `phrase`. That search can miss the intended note, and those comparisons may ignore case and
 * accents, so the caller must first make sure that no other note would pass them.
 */
export interface Address {
  /** The note's name, as Notes.app gives it. */
  title: string;
  /** Part of one line below the title. Without it the title must do alone. */
  phrase?: string;
}

export type ShortcutRequest =
  /** Changes nothing: it is done if a write would have been let through. */
  | { operation: "find" | "pin" | "unpin"; note: Address }
  | { operation: "append"; note: Address; markdown: string }
  /** Tags go without their `#`. */
  | { operation: "addTags" | "removeTags"; note: Address; tags: string[] }
  | { operation: "attach"; note: Address; file: { name: string; bytes: Uint8Array } }
  /** `title` is plain text, and `markdown` is what follows it. */
  | { operation: "create"; title: string; markdown: string };

export const ANSWERS = { done: "NOTES_MCP_DONE", refused: "NOTES_MCP_REFUSED" } as const;

/** Every key is always sent, since a missing one can raise a prompt. */
export interface ShortcutInput {
  operation: ShortcutRequest["operation"];
  findBy: "phrase" | "title" | "nothing";
  title: string;
  titleQuery: string;
  phrase: string;
  phraseQuery: string;
  markdown: string;
  /** A new note's title and text in one. */
  wholeMarkdown: string;
  tags: string[];
}

const TAG = /^(?=.*\p{L})[\p{L}\p{M}\p{N}_-]+$/u;
const WORD = String.raw`[\p{L}\p{N}][\p{L}\p{N}\p{M}]*`;
const SEARCH_WORD = new RegExp(String.raw`${WORD}(?:['’]\p{L}[\p{L}\p{M}]*)?`, "gu");
const PLAIN_WORDS = new RegExp(
  String.raw`(?<=(?:^|\s)[(\["“‘]?)${WORD}(?: ${WORD})*(?=[.,:;!?)\]"”]*(?:\s|$))`,
  "gu",
);

/** Refuses what Notes would answer with a prompt, which nobody may be there to see. */
export function checkRequest(request: ShortcutRequest): void {
  const title = "note" in request ? request.note.title : request.title;
  if (!title.trim() || "markdown" in request && !request.markdown.trim()) {
    throw new ToolError("invalid_argument", "The shortcut needs a title and a text that are not blank.");
  }
  if ("tags" in request) checkTags(request.tags);
}

export function isTag(name: string): boolean {
  return TAG.test(name);
}

export function checkTags(tags: string[]): void {
  const badTag = tags.find((tag) => !isTag(tag));
  if (badTag !== undefined) {
    throw new ToolError(
      "invalid_argument",
      `"${badTag}" cannot be a tag in Notes. A tag is one word of letters, digits, - and _, with at least one letter.`,
    );
  }
}

/** The rows of whole words without punctuation. */
export function plainRows(text: string): string[] {
  return text.match(PLAIN_WORDS) ?? [];
}

/** The words that Notes' search may see in a text: "2026-03-14" has three. */
export function searchWords(text: string): string[] {
  return text.match(SEARCH_WORD) ?? [];
}

/** The longest row of whole words without punctuation, or the text itself if it has none. */
export function longestPlainRow(text: string): string {
  return text.match(PLAIN_WORDS)?.reduce((best, words) => words.length > best.length ? words : best) ?? text;
}

/**
 * The messages to try, each only after the one before was refused. Notes' search may not match punctuation,
 * so the others search for all the words, and then for those that no sign touches. Each compares the same title and phrase.
 */
export function messagesOf(request: ShortcutRequest): ShortcutInput[] {
  const blank = {
    operation: request.operation,
    titleQuery: "",
    phrase: "",
    phraseQuery: "",
    markdown: "markdown" in request ? request.markdown : "",
    wholeMarkdown: "",
    tags: "tags" in request ? request.tags : [],
  };
  if (request.operation === "create") {
    const { title, markdown } = request;
    const heading = title.replace(/[!-/:-@[-`{-~]/g, "\\$&");
    return [{ ...blank, findBy: "nothing", title, wholeMarkdown: `# ${heading}\n${markdown}` }];
  }
  const { title, phrase = "" } = request.note;
  const findBy = phrase.trim() ? "phrase" : "title";
  const spellings = [
    (text: string) => text,
    (text: string) => searchWords(text).join(" ") || text,
    longestPlainRow,
  ];
  const messages = spellings.map((spelt): ShortcutInput => (
    { ...blank, findBy, title, titleQuery: spelt(title), phrase, phraseQuery: spelt(phrase) }
  ));
  return [...new Map(messages.map((each) => [`${each.titleQuery}\n${each.phraseQuery}`, each])).values()];
}
