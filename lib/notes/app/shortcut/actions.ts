// The parts of a workflow file. Only shapes that others have run on a Mac are here: one action that Shortcuts
// dislikes blocks the whole import, and a key that it does not know is silently ignored.

export type PlistValue = string | number | boolean | PlistValue[] | Dictionary;
export interface Dictionary {
  [key: string]: PlistValue;
}

/** Names a value: the input, a loop's item, or an earlier action's output. */
export type Reference = Dictionary;

export const INPUT: Reference = { Type: "ExtensionInput" };
const REPEAT_ITEM: Reference = { Type: "Variable", VariableName: "Repeat Item" };
const CONDITIONS = { is: 4, contains: 99 };
const BLOCK = { start: 0, end: 2 };

/** A parameter that takes a note, a tag, a file or a list. */
export function asItem(reference: Reference): Dictionary {
  return { WFSerializationType: "WFTextTokenAttachment", Value: reference };
}

/** A parameter that takes text. Given as an item, it would raise a prompt. */
export function textValue(text: Reference | string): PlistValue {
  return typeof text === "string" ? text : {
    WFSerializationType: "WFTextTokenString",
    Value: { string: "\uFFFC", attachmentsByRange: { "{0, 1}": text } },
  };
}

export function propertyOf(note: Reference, name: "Name" | "Body"): Reference {
  return { ...note, Aggrandizements: [{ Type: "WFPropertyVariableAggrandizement", PropertyName: name }] };
}

/** Without this, one of Notes' actions opens a picker. */
export function notesIntent(intent: string, more: Dictionary = {}): Dictionary {
  return {
    AppIntentDescriptor: {
      TeamIdentifier: "0000000000",
      BundleIdentifier: "com.apple.Notes",
      Name: "Notes",
      AppIntentIdentifier: intent,
      ...more,
    },
  };
}

/** A workflow's actions, in order. A method that adds one returns a reference to its output. */
export class Actions {
  readonly list: Dictionary[] = [];

  add(identifier: string, parameters: Dictionary): Reference {
    const uuid = newUuid();
    this.list.push({
      WFWorkflowActionIdentifier: identifier,
      WFWorkflowActionParameters: { UUID: uuid, ...parameters },
    });
    return { Type: "ActionOutput", OutputUUID: uuid, OutputName: "Result" };
  }

  builtIn(name: string, parameters: Dictionary): Reference {
    return this.add(`is.workflow.actions.${name}`, parameters);
  }

  notes(intent: string, parameters: Dictionary): Reference {
    return this.add(`com.apple.Notes.${intent}`, {
      ...notesIntent(intent),
      ShowWhenRun: false,
      ...parameters,
    });
  }

  /** A condition or one of Notes' actions fails on any text that has not been through this. */
  text(value: Reference | string): Reference {
    return this.builtIn("gettext", { WFTextActionText: textValue(value) });
  }

  /** Ends the run. */
  answer(word: string): void {
    this.builtIn("output", { WFOutput: textValue(this.text(word)) });
  }

  when(
    text: Reference,
    condition: keyof typeof CONDITIONS,
    other: Reference | string,
    then: () => void,
  ): void {
    this.#block("conditional", then, {
      WFInput: { Type: "Variable", Variable: asItem(text) },
      WFCondition: CONDITIONS[condition],
      WFConditionalActionString: textValue(other),
    });
  }

  forEach(list: Reference, each: (item: Reference) => void): void {
    this.#block("repeat.each", () => each(REPEAT_ITEM), { WFInput: asItem(list) });
  }

  #block(name: string, inside: () => void, parameters: Dictionary): void {
    const group = { GroupingIdentifier: newUuid() };
    this.builtIn(name, { ...group, WFControlFlowMode: BLOCK.start, ...parameters });
    inside();
    this.builtIn(name, { ...group, WFControlFlowMode: BLOCK.end });
  }
}

/** New each time: signing has been seen to fail on UUIDs that the user's library already holds. */
function newUuid(): string {
  return crypto.randomUUID().toUpperCase();
}
