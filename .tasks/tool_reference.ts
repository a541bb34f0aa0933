import type { JsonSchema } from "../lib/mcp/schema.ts";
import type { Description, Effect } from "../lib/mcp/tool.ts";

const EFFECTS: Record<Effect, string> = { read: "Reads", add: "Adds", modify: "Changes", delete: "Deletes" };
const SECTIONS = { Notes: /^notes_/, Reminders: /^reminders_/, "Both apps": /^(?!notes_|reminders_)/ };

const INTRODUCTION = `# Tool reference

<!-- Written by \`deno task generate\` from lib/tools/. -->

Required arguments are in bold. \`--read-only\` offers the tools marked "Reads".
[Calls and replies](calls.md) has the rules that all tools share, and [the manual](../README.md#manual) has the details.`;

export function toolReference(tools: readonly Description[]): string {
  const sections = Object.entries(SECTIONS).flatMap(([heading, names]) => [
    `## ${heading}`,
    ...tools.filter(({ name }) => names.test(name)).flatMap(toolEntry),
  ]);
  return `${[INTRODUCTION, ...sections].filter(Boolean).join("\n\n")}\n`;
}

function toolEntry({ name, description, effect, inputSchema }: Description): string[] {
  return [
    `### \`${name}\``,
    `_${EFFECTS[effect]}._ ${description.replaceAll("*", "\\*")}`,
    argumentLines(inputSchema()).join("\n"),
  ];
}

function argumentLines({ properties = {}, required = [] }: JsonSchema): string[] {
  return Object.entries(properties).flatMap(([name, schema]) => {
    const label = required.includes(name) ? `**\`${name}\`**` : `\`${name}\``;
    const fallback = schema.default === undefined ? "" : `, default \`${schema.default}\``;
    const meaning = schema.description ? `. ${schema.description}` : "";
    const members = argumentLines(schema.items ?? schema).map((line) => `  ${line}`);
    return [`- ${label}: ${typeOf(schema)}${fallback}${meaning}`, ...members];
  });
}

function typeOf({ type, enum: choices, items, minimum, maximum, maxItems }: JsonSchema): string {
  if (choices) return choices.map((choice) => `\`${choice}\``).join(" | ");
  if (items) {
    return `array of ${maxItems ? `up to ${maxItems} ` : ""}${items.enum ? typeOf(items) : `${items.type}s`}`;
  }
  return type + (minimum === undefined ? "" : ` from ${minimum}`) +
    (maximum === undefined ? "" : ` to ${maximum}`);
}
