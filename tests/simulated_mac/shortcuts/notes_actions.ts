import { paragraphsOf, shownLines } from "../notes/content.ts";
import { demand } from "./forms.ts";
import { RunFailure } from "./interpreter.ts";
import { importMarkdown } from "./markdown_import.ts";
import { nameOf } from "./search.ts";

const MARKERS = { checklist: "◦", dash: "⁃", bullet: "•", numbered: "1." };
const PICTURE = /\.(gif|heic|jpe?g|png|tiff|webp)$/i;

/** Notes' own actions, for one run. Each change is handed to `write({action, note}, effect)`. */
export class NotesActions {
  constructor(private app, private search, private readings, private write) {}

  /** `Body` begins with the title line. */
  property(note, name) {
    if (name === "Name") return nameOf(note);
    return note.paragraphs.map((paragraph) => {
      const marker = paragraph.done ? "✓" : MARKERS[paragraph.style];
      return (marker ? `\t${marker}\t` : "") + shownLines([paragraph]).join("\n");
    }).join("\n");
  }

  /** `values` is the interpreter, which resolves the parameters. */
  perform(action, given, values) {
    const { app, readings } = this;
    const text = (key) => {
      const value = values.text(given[key]);
      demand(value.trim(), `${action} with an empty ${key} can prompt`);
      return value;
    };
    const one = (key, kind) => {
      const items = values.items(given[key]);
      demand(items.length === 1 && items[0][kind], `${action} needs exactly one ${kind} as ${key}`);
      return items[0][kind];
    };
    const change = (key, effect) => this.#change(action, one(key, "note"), effect);
    const append = (key, lines) => change(key, (note) => this.#insert(note, note.paragraphs.length, lines));

    switch (action) {
      case "filter.notes": {
        const filter = given.WFContentItemFilter.Value;
        const rows = filter.WFActionParameterFilterTemplates
          .map(({ Property, Values }) => ({ property: Property, query: values.text(Values.String) }));
        demand(rows.every(({ query }) => query.trim()), "A search for nothing could find any note");
        return this.search.find(rows, filter.WFActionParameterFilterPrefix === 1).map((note) => ({ note }));
      }
      case "appendnote":
        return append(
          "WFNote",
          given.interpretAsMarkdown ? importMarkdown(text("WFInput"), readings) : text("WFInput"),
        );
      case "AppendMarkdownToNoteLinkAction":
        return append("entity", importMarkdown(text("markdownText"), readings));
      case "CreateChecklistItemLinkAction": {
        const item = { done: false, text: text("name") };
        return change("noteEntity", (note) => this.#insert(note, this.#placeOfItem(note), [item]));
      }
      case "CreateTagLinkAction":
        demand(/^(?=.*\p{L})[\p{L}\p{M}\p{N}_-]+$/u.test(text("name")), "This is not known to work as a tag");
        return [{ tag: text("name") }];
      case "AddTagsToNotesLinkAction": {
        const tag = one("tags", "tag");
        return change("notes", (note) => this.#addTag(note, tag));
      }
      case "RemoveTagsFromNotesLinkAction": {
        const tag = one("tags", "tag");
        return change("notes", (note) => this.#removeTag(note, tag));
      }
      case "PinNotesLinkAction":
        return change("entities", (note) => note.pinned = given.operation === "add");
      case "AddFileAttachmentLinkAction": {
        const file = one("file", "file");
        const name = given.name ? text("name") : file.name;
        return append("note", [{ [PICTURE.test(name) ? "image" : "file"]: name, content: file.bytes }]);
      }
      case "CreateNoteFromMarkdownLinkAction":
        return this.#create(action, app.library.account(app.options.defaultAccount), [
          { style: "title", text: text("name") },
          ...importMarkdown(text("markdownContents"), readings),
        ]);
      case "SharingExtension":
        return this.#create(
          action,
          given.folder
            ? app.library.accounts.find(({ type }) => type === "icloud")
            : app.library.account(app.options.defaultAccount),
          importMarkdown(text("WFCreateNoteInput"), readings),
        );
    }
  }

  #change(action, note, effect) {
    const treatments = this.search.treatmentsOf(note);
    if (treatments.includes("fails")) throw new RunFailure(`“${nameOf(note)}” cannot be changed.`);
    // A late write can find its note gone.
    if (!treatments.includes("ignored")) {
      this.write({ action, note: note.id }, () => note.marked || effect(note));
    }
    return [];
  }

  #create(action, account, lines) {
    if (account?.type !== "icloud") throw new RunFailure("Markdown needs an iCloud account.");
    this.write({ action }, () => this.app.createNote(this.app.library.builtIn(account, "default"), lines));
    return [];
  }

  #insert(note, at, lines) {
    const added = paragraphsOf(lines, this.app.library.newUuid);
    this.app.setParagraphs(note, note.paragraphs.toSpliced(at, 0, ...added));
  }

  #placeOfItem({ paragraphs }) {
    const isItem = (paragraph) => paragraph?.style === "checklist";
    const endOfFirst = paragraphs.findIndex((paragraph, at) =>
      isItem(paragraph) && !isItem(paragraphs[at + 1])
    );
    return this.readings.checklistItem === "firstList" && endOfFirst >= 0
      ? endOfFirst + 1
      : paragraphs.length;
  }

  #addTag(note, tag) {
    const { paragraphs } = note;
    if (paragraphs.some(({ spans }) => spans.some((span) => isTag(span, tag)))) return;
    const { tags } = this.readings;
    if (tags !== "lastLine") {
      return this.#insert(note, tags === "belowTitle" ? 1 : paragraphs.length, [{ tag }]);
    }
    const last = paragraphs.at(-1);
    const [{ spans }] = paragraphsOf([[" ", { tag }]], this.app.library.newUuid);
    this.app.setParagraphs(note, paragraphs.with(-1, { ...last, spans: [...last.spans, ...spans] }));
  }

  #removeTag(note, tag) {
    const without = ({ spans, ...rest }) => ({ ...rest, spans: spans.filter((span) => !isTag(span, tag)) });
    this.app.setParagraphs(note, note.paragraphs.map(without));
  }
}

function isTag({ attachment }, tag) {
  return attachment?.tag?.toUpperCase() === tag.toUpperCase();
}
