// The actions that others have run, with the form of each parameter. Nothing else is let through.

/** A text parameter, and one that takes items. A parameter with a form made by `optional` can be left out. */
export const TEXT = Symbol("text");
export const ITEM = Symbol("item");
/** An item that is the note to be changed. */
export const NOTE = Symbol("note");
export const STRING = Symbol("string");
export const UUID = Symbol("UUID");

export class Choice {
  constructor(public forms, public isOptional = false) {}
}
export class ListOf {
  constructor(public form) {}
}
export const oneOf = (...forms) => new Choice(forms);
export const optional = (...forms) => new Choice(forms, true);

export const BUILT_IN = "is.workflow.actions.";
export const ICLOUD_NOTES = "applenotes:folder/DefaultFolder-CloudKit";

export const TOP_LEVEL = {
  WFWorkflowName: optional(STRING),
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

const descriptor = (intent) => ({
  TeamIdentifier: "0000000000",
  BundleIdentifier: "com.apple.Notes",
  Name: "Notes",
  AppIntentIdentifier: intent,
});
const intent = (name, parameters) => ({
  AppIntentDescriptor: descriptor(name),
  ShowWhenRun: optional(false),
  ...parameters,
});
const notes = (name, parameters) => ({ [`com.apple.Notes.${name}`]: intent(name, parameters) });
const block = (mode, parameters = {}) => ({
  GroupingIdentifier: UUID,
  WFControlFlowMode: mode,
  ...parameters,
});
const SUBJECT = { Type: "Variable", Variable: ITEM };

const GLUE = {
  comment: { WFCommentActionText: STRING },
  getitemfromlist: oneOf(
    { WFInput: ITEM, WFItemSpecifier: oneOf("First Item", "Last Item") },
    { WFInput: ITEM, WFItemSpecifier: "Item At Index", WFItemIndex: ITEM },
  ),
  "detect.dictionary": { WFInput: ITEM },
  getvalueforkey: { WFInput: ITEM, WFDictionaryKey: STRING, WFGetDictionaryValueType: "Value" },
  gettext: { WFTextActionText: TEXT },
  count: { Input: ITEM, WFCountType: "Items" },
  conditional: oneOf(
    block(0, { WFInput: SUBJECT, WFCondition: oneOf(4, 5, 99, 999, 8, 9), WFConditionalActionString: TEXT }),
    block(0, { WFInput: SUBJECT, WFCondition: oneOf(100, 101) }),
    block(oneOf(1, 2)),
  ),
  "repeat.each": oneOf(block(0, { WFInput: ITEM }), block(2)),
  output: { WFOutput: TEXT },
  "filter.notes": {
    AppIntentDescriptor: optional({ ...descriptor("NoteEntity"), ActionRequiresAppInstallation: true }),
    WFContentItemLimitEnabled: false,
    WFContentItemFilter: {
      WFSerializationType: "WFContentPredicateTableTemplate",
      Value: {
        WFActionParameterFilterPrefix: oneOf(0, 1),
        WFContentPredicateBoundedDate: false,
        WFActionParameterFilterTemplates: new ListOf(
          { Property: oneOf("Name", "Body"), Operator: 99, Removable: true, Values: { String: TEXT } },
        ),
      },
    },
  },
};

const append = (more) => ({
  [`${BUILT_IN}appendnote`]: intent("AppendToNoteLinkAction", { WFNote: NOTE, WFInput: TEXT, ...more }),
});

const COMMON = {
  ...Object.fromEntries(Object.entries(GLUE).map(([name, form]) => [BUILT_IN + name, form])),
  ...notes("CreateChecklistItemLinkAction", { noteEntity: NOTE, name: TEXT, OpenWhenRun: optional(false) }),
  ...notes("CreateTagLinkAction", { name: TEXT, OpenWhenRun: optional(false) }),
  ...notes("AddTagsToNotesLinkAction", { notes: NOTE, tags: ITEM }),
  ...notes("RemoveTagsFromNotesLinkAction", { notes: NOTE, tags: ITEM }),
  ...notes("PinNotesLinkAction", { entities: NOTE, operation: oneOf("add", "remove") }),
  ...notes("AddFileAttachmentLinkAction", { note: NOTE, file: ITEM, name: optional(TEXT) }),
};

const CATALOGUES = {
  26: {
    ...COMMON,
    ...append({}),
    ...notes("AppendMarkdownToNoteLinkAction", { entity: NOTE, markdownText: TEXT }),
    ...notes("CreateNoteFromMarkdownLinkAction", { name: TEXT, markdownContents: TEXT }),
  },
  27: {
    ...COMMON,
    ...append({ interpretAsMarkdown: optional(true) }),
    "com.apple.mobilenotes.SharingExtension": intent("CreateNoteLinkAction", {
      WFCreateNoteInput: TEXT,
      interpretAsMarkdown: true,
      OpenWhenRun: false,
      WFNoteGroup: optional({ DisplayString: "Notes", Identifier: ICLOUD_NOTES }),
      folder: optional({
        identifier: ICLOUD_NOTES,
        title: { key: "Notes" },
        subtitle: { key: "Notes" },
        symbol: { systemName: "folder" },
      }),
    }),
  },
};

/** By action identifier. No run is known before 26; a later macOS is taken to be like 27. */
export function catalogueOf(macOS) {
  return CATALOGUES[Math.min(macOS, 27)] ?? {};
}

/** Notes' extract.actionsdata, as far as it tells the versions apart. Its names are not the workflow's keys. */
export function metadataOf(macOS) {
  const markdown = macOS >= 27 ? ["interpretAsMarkdown"] : [];
  const intents = {
    AppendToNoteLinkAction: ["entity", "text", ...markdown],
    CreateNoteLinkAction: ["name", "contents", "folder", ...markdown],
    ...macOS === 26 && {
      AppendMarkdownToNoteLinkAction: ["entity", "markdownText"],
      CreateNoteFromMarkdownLinkAction: ["name", "markdownContents"],
    },
  };
  const described = ([intent, names]) => [intent, { parameters: names.map((name) => ({ name })) }];
  return { actions: Object.fromEntries(Object.entries(intents).map(described)) };
}
