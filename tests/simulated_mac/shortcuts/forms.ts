import { isDeepStrictEqual } from "node:util";
import { OBJECT } from "../notes/content.ts";
import { Choice, ITEM, ListOf, NOTE, oneOf, optional, STRING, TEXT, UUID } from "./catalogue.ts";

const PROPERTY = optional([{
  Type: "WFPropertyVariableAggrandizement",
  PropertyName: oneOf("Name", "Body"),
}]);
const REFERENCE = oneOf(
  { Type: "ActionOutput", OutputUUID: UUID, OutputName: STRING, Aggrandizements: PROPERTY },
  { Type: "Variable", VariableName: "Repeat Item", Aggrandizements: PROPERTY },
  { Type: "ExtensionInput" },
);

/** What is not known to work on a Mac. It fails the test, whatever the product makes of it. */
export class Violation extends Error {}

export function demand(condition, message) {
  if (!condition) throw new Violation(message);
}

/** Checks a value against its form, and returns the references in it, each `{reference, form, key}`. */
export function referencesIn(value, form, key) {
  const must = (condition) => demand(condition, `${key}: ${JSON.stringify(value)} is not known to work`);
  if (form instanceof Choice) return chosen(value, form, key);
  if (form === STRING || form === UUID) {
    must(
      typeof value === "string" &&
        (form === STRING || /^[\dA-F]{8}(-[\dA-F]{4}){3}-[\dA-F]{12}$/.test(value)),
    );
    return [];
  }
  if (form === ITEM || form === NOTE) {
    referencesIn(value, { WFSerializationType: "WFTextTokenAttachment", Value: REFERENCE }, key);
    return [{ reference: value.Value, form, key }];
  }
  if (form === TEXT) return typeof value === "string" ? [] : referencesInText(value, key);
  if (form instanceof ListOf) {
    must(Array.isArray(value) && value.length > 0);
    return value.flatMap((item) => referencesIn(item, form.form, key));
  }
  if (typeof form !== "object") {
    must(isDeepStrictEqual(value, form));
    return [];
  }
  must(typeof value === "object" && value !== null && Array.isArray(value) === Array.isArray(form));
  const unknown = Object.keys(value).find((name) => !Object.hasOwn(form, name));
  demand(unknown === undefined, `${key}.${unknown} is not known to work`);
  return Object.entries(form).flatMap(([name, inner]) => referencesIn(value[name], inner, `${key}.${name}`));
}

function chosen(value, { forms, isOptional }, key) {
  if (value === undefined && isOptional) return [];
  const complaints = [];
  for (const form of forms) {
    try {
      return referencesIn(value, form, key);
    } catch (error) {
      if (!(error instanceof Violation)) throw error;
      complaints.push(error.message);
    }
  }
  throw new Violation([...new Set(complaints)].join("; or "));
}

function referencesInText(value, key) {
  const ranges = [...String(value?.Value?.string).matchAll(new RegExp(OBJECT, "g"))]
    .map(({ index }) => `{${index}, 1}`);
  const attachmentsByRange = Object.fromEntries(ranges.map((range) => [range, REFERENCE]));
  referencesIn(
    value,
    { WFSerializationType: "WFTextTokenString", Value: { string: STRING, attachmentsByRange } },
    key,
  );
  return ranges.map((range) => ({ reference: value.Value.attachmentsByRange[range], form: TEXT, key }));
}
