import { PRODUCT_NAME } from "../../../common/product.ts";
import {
  Actions,
  asItem,
  type Dictionary,
  INPUT,
  notesIntent,
  propertyOf,
  type Reference,
  textValue,
} from "./actions.ts";
import { ANSWERS, type ShortcutInput } from "./request.ts";

/** Notes takes Markdown through different actions on macOS 26 and 27, and one file cannot hold both kinds. */
export type Form = 26 | 27;

/**
 * Raise a form's version with any change to its actions: `setup` then adds the new shortcut. An older one that has
 * passed `setup` stays in use, which holds only while `ShortcutInput` stays as it is.
 */
export const WORKFLOW_VERSIONS: Record<Form, number> = { 26: 2, 27: 1 };

/** The identifier of iCloud's "Notes" folder. */
export const ICLOUD_DEFAULT_FOLDER = "DefaultFolder-CloudKit";
const ICLOUD_NOTES = `applenotes:folder/${ICLOUD_DEFAULT_FOLDER}`;
const CONTAINS = 99;
const ALL_ROWS = 1;

/** Importing never replaces a shortcut, so each version and form has a name of its own. */
export function shortcutName(form: Form, version: number = WORKFLOW_VERSIONS[form]): string {
  return `Notes MCP v${version} for macOS ${form}`;
}

/** The contents of the shortcut's file. */
export function workflowOf(form: Form): Dictionary {
  return {
    WFWorkflowActions: new Workflow(form).actions.list,
    WFWorkflowClientVersion: "2600",
    WFWorkflowMinimumClientVersion: 900,
    WFWorkflowMinimumClientVersionString: "900",
    WFWorkflowIcon: { WFWorkflowIconStartColor: 4251333119, WFWorkflowIconGlyphNumber: 59507 },
    WFWorkflowTypes: [],
    WFWorkflowImportQuestions: [],
    WFWorkflowHasShortcutInputVariables: true,
    WFWorkflowHasOutputAction: true,
    WFWorkflowInputContentItemClasses: [
      "WFStringContentItem",
      "WFDictionaryContentItem",
      "WFGenericFileContentItem",
    ],
    WFWorkflowOutputContentItemClasses: ["WFStringContentItem"],
  };
}

/** Every write is followed by the answer "done", so "refused" is reached only when nothing was written. */
class Workflow {
  readonly actions = new Actions();
  readonly #message: Reference;
  readonly #operation: Reference;

  constructor(private readonly form: Form) {
    const { actions } = this;
    actions.builtIn("comment", {
      WFCommentActionText: `Made by "${PRODUCT_NAME} setup". It makes a note, or changes the one note that ` +
        "has a given title and phrase: it adds text, tags or a file, takes a tag off, or sets the pin. " +
        "Please do not edit or rename it. You can delete it at any time.",
    });
    this.#message = actions.builtIn("detect.dictionary", { WFInput: asItem(this.#input("First Item")) });
    this.#operation = this.#text("operation");
    this.#on("create", () => this.#create());
    const findBy = this.#text("findBy");
    actions.when(findBy, "is", "phrase", () => this.#withOneNote("phrase"));
    actions.when(findBy, "is", "title", () => this.#withOneNote("title"));
    actions.answer(ANSWERS.refused);
  }

  /** With no note, a write opens a picker and lands wherever the user clicks; with two, it can reach both. */
  #withOneNote(findBy: "phrase" | "title"): void {
    const { actions } = this;
    const note = this.#search(
      findBy === "phrase" ? { Name: "titleQuery", Body: "phraseQuery" } : { Name: "titleQuery" },
    );
    const count = actions.text(actions.builtIn("count", { Input: asItem(note), WFCountType: "Items" }));
    actions.when(count, "is", "1", () => {
      actions.when(actions.text(propertyOf(note, "Name")), "is", this.#text("title"), () => {
        if (findBy === "title") return this.#change(note);
        const body = actions.text(propertyOf(note, "Body"));
        actions.when(body, "contains", this.#text("phrase"), () => this.#change(note));
      });
    });
  }

  /** "Contains" is the only operator that works here: "is" has been ignored, and found an unrelated note. */
  #search(queries: Record<string, keyof ShortcutInput>): Reference {
    const rows = Object.entries(queries).map(([property, key]) => (
      {
        Property: property,
        Operator: CONTAINS,
        Removable: true,
        Values: { String: textValue(this.#text(key)) },
      }
    ));
    return this.actions.builtIn("filter.notes", {
      ...notesIntent("NoteEntity", { ActionRequiresAppInstallation: true }),
      WFContentItemLimitEnabled: false,
      WFContentItemFilter: {
        WFSerializationType: "WFContentPredicateTableTemplate",
        Value: {
          WFActionParameterFilterPrefix: ALL_ROWS,
          WFContentPredicateBoundedDate: false,
          WFActionParameterFilterTemplates: rows,
        },
      },
    });
  }

  #change(found: Reference): void {
    const { actions } = this;
    const note = asItem(found);
    const tagNamed = (name: Reference): Dictionary =>
      asItem(actions.notes("CreateTagLinkAction", { name: textValue(name), OpenWhenRun: false }));
    this.#on("find", () => {});
    this.#on("append", () => this.#append(note));
    // Adding has worked only with the loop's item as the name, and removing with an action's output.
    this.#on("addTags", () =>
      actions.forEach(this.#value("tags"), (name) => {
        actions.notes("AddTagsToNotesLinkAction", { notes: note, tags: tagNamed(name) });
      }));
    this.#on("removeTags", () =>
      actions.forEach(this.#value("tags"), (name) => {
        actions.notes("RemoveTagsFromNotesLinkAction", { notes: note, tags: tagNamed(actions.text(name)) });
      }));
    this.#on("pin", () => actions.notes("PinNotesLinkAction", { entities: note, operation: "add" }));
    this.#on("unpin", () => actions.notes("PinNotesLinkAction", { entities: note, operation: "remove" }));
    this.#on("attach", () => {
      actions.notes("AddFileAttachmentLinkAction", { note, file: asItem(this.#input("Last Item")) });
    });
  }

  #append(note: Dictionary): void {
    const markdown = textValue(this.#text("markdown"));
    if (this.form === 26) {
      this.actions.notes("AppendMarkdownToNoteLinkAction", { entity: note, markdownText: markdown });
      return;
    }
    this.actions.builtIn("appendnote", {
      ...notesIntent("AppendToNoteLinkAction"),
      WFNote: note,
      WFInput: markdown,
      interpretAsMarkdown: true,
    });
  }

  #create(): void {
    if (this.form === 26) {
      this.actions.notes("CreateNoteFromMarkdownLinkAction", {
        name: textValue(this.#text("title")),
        markdownContents: textValue(this.#text("markdown")),
      });
      return;
    }
    this.actions.add("com.apple.mobilenotes.SharingExtension", {
      ...notesIntent("CreateNoteLinkAction"),
      WFCreateNoteInput: textValue(this.#text("wholeMarkdown")),
      interpretAsMarkdown: true,
      OpenWhenRun: false,
      WFNoteGroup: { DisplayString: "Notes", Identifier: ICLOUD_NOTES },
      folder: {
        identifier: ICLOUD_NOTES,
        title: { key: "Notes" },
        subtitle: { key: "Notes" },
        symbol: { systemName: "folder" },
      },
    });
  }

  #on(operation: ShortcutInput["operation"], act: () => void): void {
    this.actions.when(this.#operation, "is", operation, () => {
      act();
      this.actions.answer(ANSWERS.done);
    });
  }

  /** The input is the message's file, and then any file to attach. */
  #input(which: "First Item" | "Last Item"): Reference {
    return this.actions.builtIn("getitemfromlist", { WFInput: asItem(INPUT), WFItemSpecifier: which });
  }

  #value(key: keyof ShortcutInput): Reference {
    return this.actions.builtIn("getvalueforkey", {
      WFInput: asItem(this.#message),
      WFDictionaryKey: key,
      WFGetDictionaryValueType: "Value",
    });
  }

  #text(key: keyof ShortcutInput): Reference {
    return this.actions.text(this.#value(key));
  }
}
