import type { Document } from "../../document/model.ts";
import { toNotesHtml } from "../../document/to_html.ts";
import { toMarkdown } from "../../document/to_markdown.ts";
import { toWritable } from "../../document/writable.ts";
import type { Content } from "../../model.ts";
import { revisionOf, type Version, versionOf } from "../../library/revisions.ts";
import type { Body, NoteState } from "../../app/protocol.ts";

/** A Document made ready for the script, with how Notes is expected to store it. */
export class Draft {
  readonly body: Body;
  readonly revision: string;
  readonly #document: Document;
  readonly #markdown: string;
  readonly warnings: string[];

  constructor(wanted: Document) {
    const { document, warnings } = toWritable(wanted);
    const paragraphs = document.blocks.filter((block) => block.kind === "paragraph");
    const text = paragraphs.flatMap(({ spans }) => spans.map((span) => span.text)).join("");
    this.body = { html: toNotesHtml(document), text: bare(text) };
    this.#markdown = toMarkdown(document);
    this.revision = revisionOf(this.#markdown);
    this.#document = document;
    this.warnings = warnings;
  }

  /** What came out other than asked, given the note as read back. */
  warningsFor({ plaintext }: NoteState): string[] {
    if (bare(plaintext) === this.body.text) return this.warnings;
    return [...this.warnings, "The text in Notes differs from what was sent. Check the note in Notes."];
  }

  versionFor(state: NoteState): Version {
    return versionOf(state, this.contentFor(state), this.#markdown);
  }

  contentFor({ plaintext }: NoteState): Content {
    return { document: this.#document, text: plaintext, state: "whole", warnings: [], attachments: [] };
  }
}

/** Without white space, and without the marks that stand for attachments. */
export function bare(text: string): string {
  return text.replace(/[\s\ufffc]/g, "");
}
