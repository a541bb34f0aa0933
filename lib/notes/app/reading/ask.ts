import type { z } from "zod";
import type { Call } from "../../../common/call.ts";
import type { Osascript, Script } from "../../../system/osascript.ts";
import hidden from "../script/hidden.js" with { type: "text" };
import text from "../script/text.js" with { type: "text" };
import type { Question } from "./protocol.ts";
import script from "./script.js" with { type: "text" };

const source = [text, hidden, script].join("\n").replace(/^import [^;]*;|^export /gm, "");
export const READING: Script = { app: "Notes", source };

/** Never starts Notes. Nothing if it is not running. */
export async function askIfRunning<T>(
  osascript: Osascript,
  question: Question,
  answer: z.ZodType<T>,
  call: Call,
): Promise<T | undefined> {
  const script = { ...READING, maySendNothing: true };
  return await osascript.read(script, { ...question, ifRunning: true }, answer.nullable(), call) ?? undefined;
}
