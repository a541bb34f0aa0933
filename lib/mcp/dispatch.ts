import { type Call, type CallSettings, startCall } from "../common/call.ts";
import { messageOf, outcomeUnknown, ToolError } from "../common/errors.ts";
import { LIMITS } from "../common/limits.ts";
import { cut, Illustrated, type Picture, type Reply, withoutEmpty } from "../common/replies.ts";
import type { Prompt } from "./instructions.ts";
import { shortenedTo } from "./paging.ts";
import type { BoundTool } from "./tool.ts";

// Leaves the transport time to deliver the answer within the limit.
const ANSWER_AT = 0.98;

export interface Toolbox {
  offered: BoundTool[];
  /** Tools that an option switched off, each with that option. */
  withheld: Map<string, string>;
  prompts: Prompt[];
  /** Completes the title of a note. */
  noteTitles: BoundTool;
  now(): Temporal.ZonedDateTime;
  limitMs: number;
  previews: Call["previews"];
}

export interface Answer {
  text: string;
  picture?: Picture;
  isError: boolean;
}

/** Runs one tool. Whatever happens, it answers in time, within the size limit and without throwing. */
export async function dispatch(
  toolbox: Toolbox,
  name: string,
  args: unknown,
  caller: Pick<CallSettings, "cancelled" | "progress"> = {},
): Promise<Answer> {
  const { limitMs, previews } = toolbox;
  using call = startCall({ tool: name, now: toolbox.now(), limitMs, previews, ...caller });
  const overdue = Promise.withResolvers<never>();
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    const tool = findTool(toolbox, name);
    timer = setTimeout(() => overdue.reject(tooSlow(tool)), limitMs * ANSWER_AT);
    const result = await Promise.race([tool.invoke(args, call), overdue.promise]);
    return result instanceof Illustrated
      ? { text: serialise(result.reply), picture: result.picture, isError: false }
      : { text: serialise(result), isError: false };
  } catch (error) {
    const { code, message, candidates } = error instanceof ToolError ? error : unexpected(error);
    return { text: serialise({ error: withoutEmpty({ code, message, candidates }) }), isError: true };
  } finally {
    clearTimeout(timer);
  }
}

function findTool({ offered, withheld }: Toolbox, name: string): BoundTool {
  const tool = offered.find((candidate) => candidate.name === name);
  if (tool) return tool;
  const option = withheld.get(name);
  if (option) {
    throw new ToolError("unsupported", `${name} is switched off by ${option}. Start the server without it.`);
  }
  const names = offered.map((candidate) => candidate.name).join(", ");
  throw new ToolError("not_found", `There is no tool named "${cut(name, 100)}". The tools are: ${names}.`);
}

function serialise(reply: Reply): string {
  const text = JSON.stringify(reply);
  return text.length < LIMITS.replyChars ? text : JSON.stringify(shortenedTo(reply, LIMITS.replyChars));
}

function tooSlow(tool: BoundTool): ToolError {
  const cause = `${tool.name} did not finish in time.`;
  return tool.effect === "read"
    ? new ToolError("unavailable", `${cause} Try again, or ask for less at once.`)
    : outcomeUnknown("the app", cause);
}

function unexpected(error: unknown): ToolError {
  return new ToolError(
    "internal",
    `Unexpected failure: ${messageOf(error)}. Run doctor to check the set-up; if all is well, report a bug.`,
  );
}
