// Runs the steps of workflow.ts. Every value is a list of items: texts, numbers, JSON, `{file}`, `{note}` or `{tag}`.
import { OBJECT } from "../notes/content.ts";
import { demand } from "./forms.ts";
import { folded } from "./search.ts";

const CONDITIONS = {
  4: (text, other) => text === other,
  5: (text, other) => text !== other,
  99: (text, other) => text.includes(other),
  999: (text, other) => !text.includes(other),
  8: (text, other) => text.startsWith(other),
  9: (text, other) => text.endsWith(other),
  100: (text) => text !== "",
  101: (text) => text === "",
};

/** The run stops, and `shortcuts` exits 1 with this message. */
export class RunFailure extends Error {}

export class Interpreter {
  #outputs = new Map();
  #repeatItem;
  #answer;

  /** `notes` is a NotesActions. `inputs` are `{name, bytes, isText}`. */
  constructor(private notes, private inputs, private options) {}

  /** Returns what is printed. */
  run(steps) {
    const last = this.#runAll(steps);
    return this.#answer ?? last.filter((item) => typeof item === "string").join("\n");
  }

  #runAll(steps) {
    let last = [];
    for (const step of steps) {
      if (this.#answer !== undefined) break;
      last = this.#perform(step);
      this.#outputs.set(step.endUuid ?? step.uuid, last);
    }
    return last;
  }

  #perform({ name, parameters: given, body, otherwise = [] }) {
    switch (name) {
      case "comment":
        return [];
      case "getitemfromlist": {
        const index = { "First Item": 0, "Last Item": -1 }[given.WFItemSpecifier] ??
          Number(this.items(given.WFItemIndex)[0]) - 1;
        return [this.items(given.WFInput).at(index) ?? []].flat();
      }
      case "detect.dictionary":
        if (this.inputs[0]?.isText && !this.options.readsText) {
          throw new RunFailure("Foundation._GenericObjCError");
        }
        return [{ json: jsonOf(this.items(given.WFInput)) }];
      case "getvalueforkey": {
        const isParsed = given.WFInput.Value.Type === "ExtensionInput" || this.items(given.WFInput)[0]?.json;
        demand(isParsed, "A key has been read only from the input itself, or from detect.dictionary");
        const json = jsonOf(this.items(given.WFInput));
        const value = given.WFDictionaryKey.split(".").reduce((inner, key) => inner?.[key], json);
        demand(value !== undefined && value !== null, `The missing key ${given.WFDictionaryKey} can prompt`);
        return [value].flat();
      }
      case "gettext":
        return [this.text(given.WFTextActionText)];
      case "count":
        return [this.items(given.Input).length];
      case "conditional":
        return this.#runAll(this.#holds(given) ? body : otherwise);
      case "repeat.each":
        return this.items(given.WFInput).flatMap((item) => {
          this.#repeatItem = item;
          return this.#runAll(body);
        });
      case "output":
        this.#answer = this.text(given.WFOutput);
        return [];
      default:
        return this.notes.perform(name, given, this);
    }
  }

  #holds({ WFInput, WFCondition, WFConditionalActionString = "" }) {
    const compared = this.options.readings.conditions === "loose" ? folded : (text) => text;
    const text = textOf(this.items(WFInput.Variable));
    return CONDITIONS[WFCondition](compared(text), compared(this.text(WFConditionalActionString)));
  }

  items({ Value: { Type, OutputUUID, Aggrandizements } }) {
    const items = Type === "ExtensionInput"
      ? this.inputs.map((file) => ({ file }))
      : Type === "Variable"
      ? [this.#repeatItem]
      : this.#outputs.get(OutputUUID);
    const property = Aggrandizements?.[0].PropertyName;
    return property ? items.map(({ note }) => this.notes.property(note, property)) : items;
  }

  text(value) {
    if (typeof value === "string") return value;
    const { string, attachmentsByRange } = value.Value;
    return string.replaceAll(
      OBJECT,
      (_, at) => textOf(this.items({ Value: attachmentsByRange[`{${at}, 1}`] })),
    );
  }
}

function textOf(items) {
  demand(
    items.every((item) => ["string", "number"].includes(typeof item)),
    "This is not known to become text",
  );
  return items.join("\n");
}

function jsonOf(items) {
  demand(items.length === 1, "A dictionary is read from one item");
  const [{ json, file }] = items;
  if (json) return json;
  demand(/\.(json|txt)$/.test(file?.name), "Only a .json or .txt input is known to be read as a dictionary");
  try {
    return JSON.parse(new TextDecoder().decode(file.bytes));
  } catch {
    throw new RunFailure("The input is not a dictionary.");
  }
}
