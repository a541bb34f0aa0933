// Some models fill in every argument, with "", [], 0 or false for those that they do not mean. None of that may erase
// anything or widen a bulk write. What differs for a field is declared with it: see `Role`.
import * as z from "zod";
import { invalid } from "../common/errors.ts";
import { type Role, roleOf } from "../common/fields.ts";
import { isRecord, type Reply } from "../common/replies.ts";

/** One optional argument, or one item of a list, that may be a filler. */
interface Filler {
  /** A real `null` is how a careful caller leaves something out. The word is a filler like "". */
  kind: "null" | "null word" | "blank" | "zero";
  name: string;
  role: Role;
  /** Whether the field accepts it. */
  fits: boolean;
  remove(): void;
}

export interface Cleaned {
  args: Reply;
  /** The names of the arguments that were left out. */
  ignored: string[];
  /** What a reply must say of the fillers. */
  warningsFor(reply: Reply): string[];
}

const REMOVED = Symbol("removed");

export function withoutBlanks(given: Reply, input: z.ZodObject, isRead: boolean): Cleaned {
  const args = structuredClone(given);
  const fillers = fillersIn(args, input);
  const blanks = fillers.filter(({ kind, fits, role }) =>
    // A 0 that the field cannot take shows a filled-in call as well as "" does.
    kind === "blank" || kind === "null word" || (kind === "zero" && !fits && !role.isSetting)
  );
  const zeros = blanks.length > 0
    ? fillers.filter((one) => one.kind === "zero" && !blanks.includes(one))
    : [];
  const doubtful = zeros.filter(({ role }) => !role.isSetting);
  const absent = [...fillers.filter(({ kind }) => kind === "null"), ...blanks];
  const roleNamed = (name: string): Role => unwrap(input.shape[name]).role;
  if (!isRead && Object.keys(input.shape).some((name) => roleNamed(name).confirms)) {
    const nullWords = fillersIn(args, input, { isText: false }).filter(({ kind }) => kind === "null word");
    requirePlainBulk([...absent, ...nullWords], blanks, doubtful);
  }

  const dropped = [...absent, ...zeros.filter((one) => !one.fits || (!isRead && doubtful.includes(one)))];
  for (const filler of dropped) filler.remove();
  const kept = pruned(args, input);
  const [blank] = blanks;
  const asksMore = Object.keys(kept).some((name) =>
    isOptional(input.shape[name]) && !roleNamed(name).isSetting
  );
  const clears = blank?.kind === "blank" && blanks.length === 1 && blank.name in given &&
    doubtful.length === 0 && !asksMore &&
    blank.role.clears?.(kept);
  if (clears) kept[blank.name] = "";
  for (const name of Object.keys(kept)) {
    const { needs } = roleNamed(name);
    if (needs && needs in given && !(needs in kept)) delete kept[name];
  }
  return {
    args: kept,
    ignored: clears ? [] : names(dropped.filter(({ kind }) => kind !== "null")),
    warningsFor: (reply) => isRead ? emptyRead(doubtful, reply) : unsetZeros(doubtful, reply),
  };
}

function requirePlainBulk(absent: Filler[], blanks: Filler[], zeros: Filler[]): void {
  const condition = absent.find(({ role }) => role.isCondition);
  if (condition) {
    throw invalid(
      `${condition.name} is ${
        condition.kind.startsWith("null") ? "null" : "blank"
      }. Give it a value, or leave it out if ` +
        "it should not limit what is changed.",
    );
  }
  if (zeros.length === 0) return;
  throw invalid(
    `Beside blank arguments (${names(blanks).join(", ")}), it is not clear whether these are meant: ` +
      `${names(zeros).join(", ")}. Send only the arguments that you mean.`,
  );
}

function emptyRead(zeros: Filler[], reply: Reply): string[] {
  const limiting = names(zeros.filter(({ role }) => role.isCondition));
  if (limiting.length === 0 || (reply.total ?? reply.count) !== 0) return [];
  return [
    `Nothing matched, and these count as conditions: ${
      limiting.join(", ")
    }. Leave out any that you do not mean.`,
  ];
}

/** A write's reply leaves out what is false or empty, so a field that it shows would have been cleared. */
function unsetZeros(zeros: Filler[], reply: Reply): string[] {
  const mattered = names(zeros.filter(({ name, role }) => role.isCondition || reply[name]));
  if (mattered.length === 0) return [];
  return [
    `This call has blank arguments, so these were taken as blank too, and not set: ${mattered.join(", ")}. ` +
    "If you mean them, send them without the blank ones.",
  ];
}

function fillersIn(args: Reply, object: z.ZodObject, overruled: Role = {}): Filler[] {
  return Object.entries(args).flatMap(([name, value]) => {
    const field = object.shape[name];
    const { role: own, core } = unwrap(field);
    const role = { ...own, ...overruled };
    if (!field || (value !== null && role.isMeant?.(args))) return [];
    const kind = kindOf(value, core, role);
    if (kind === "null" || kind === "null word" || (kind && isOptional(field))) {
      const fits = kind === "zero" && (isRecord(value) || z.safeParse(field, value).success);
      const inside = kind === "zero" && core instanceof z.ZodObject && isRecord(value)
        ? fillersIn(value, core)
        : [];
      return [{ kind, name, role, fits, remove: () => void delete args[name] }, ...inside];
    }
    if (core instanceof z.ZodObject && isRecord(value)) return fillersIn(value, core);
    return core instanceof z.ZodArray && Array.isArray(value) ? fillersAmong(value, core, name, role) : [];
  });
}

function fillersAmong(items: unknown[], { element }: z.ZodArray, name: string, role: Role): Filler[] {
  const { core } = unwrap(element);
  return items.flatMap((item, at) => {
    const kind = kindOf(item, core, role);
    if (kind && (kind !== "zero" || !z.safeParse(element, item).success)) {
      return [{ kind, name, role, fits: false, remove: () => void (items[at] = REMOVED) }];
    }
    return core instanceof z.ZodObject && isRecord(item) ? fillersIn(item, core) : [];
  });
}

function kindOf(value: unknown, field: z.core.$ZodType | undefined, role: Role): Filler["kind"] | undefined {
  if (value === null) return "null";
  if (value === 0 || value === false) return "zero";
  if (typeof value === "string") {
    if (!/[^\s\p{Default_Ignorable_Code_Point}]/u.test(value)) return "blank";
    return value.trim() === "null" && !role.isText ? "null word" : undefined;
  }
  if (Array.isArray(value)) return value.length === 0 ? "blank" : undefined;
  if (!isRecord(value) || !(field instanceof z.ZodObject)) return undefined;
  const parts = Object.values(value);
  if (parts.length > 0 && parts.every((part) => part === null)) return "null";
  if (parts.flat().every((part) => !part)) return "blank";
  return role.isZero?.(value) ? "zero" : undefined;
}

/** Without the list items that were removed, and the optional lists and objects that this leaves empty. */
function pruned(args: Reply, object: z.ZodObject): Reply {
  return Object.fromEntries(
    Object.entries(args).flatMap(([name, value]) => {
      const left = prunedValue(value, object.shape[name]);
      // What was not pruned is left to the parser, or a {} given as a condition would vanish.
      const isEmpty = left !== value && Object.keys(left ?? {}).length === 0;
      return isEmpty && isOptional(object.shape[name]) ? [] : [[name, left]];
    }),
  );
}

function prunedValue(value: unknown, field: z.core.$ZodType | undefined): unknown {
  const { core } = unwrap(field);
  if (core instanceof z.ZodObject && isRecord(value)) return pruned(value, core);
  if (!(core instanceof z.ZodArray && Array.isArray(value))) return value;
  return value.filter((item) => item !== REMOVED).map((item) => prunedValue(item, core.element));
}

function unwrap(field: z.core.$ZodType | undefined): { core?: z.core.$ZodType; role: Role } {
  if (!field) return { role: {} };
  const isWrapper = field instanceof z.ZodOptional || field instanceof z.ZodDefault;
  const inner = isWrapper ? field.unwrap() : field instanceof z.ZodPipe ? field.out : undefined;
  const { core = field, role } = unwrap(inner);
  return { core, role: { ...role, ...roleOf(field) } };
}

function isOptional(field: z.core.$ZodType | undefined): boolean {
  return field !== undefined && z.safeParse(field, undefined).success;
}

function names(fillers: Filler[]): string[] {
  return [...new Set(fillers.map(({ name }) => name))];
}
