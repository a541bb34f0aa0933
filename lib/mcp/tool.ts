import * as z from "zod";
import type { Call } from "../common/call.ts";
import { ToolError } from "../common/errors.ts";
import { Illustrated, Listing, type Reply } from "../common/replies.ts";
import { parseArguments, readArguments } from "./arguments.ts";
import { withoutBlanks } from "./blanks.ts";
import { type Page, pageFields, pageOf } from "./paging.ts";
import { advertise, type JsonSchema } from "./schema.ts";

/** What a tool does to a person's data. It gives the hints and the --read-only filter. */
export type Effect = "read" | "add" | "modify" | "delete";

export const VIEW_TYPE = "text/html;profile=mcp-app";

/** The page in which a host shows a tool's reply (MCP Apps). */
export interface View {
  uri: string;
  html(): Promise<string>;
}

export type Result = Reply | Listing | Illustrated;

type Args<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

/** Gives `work` its context, and makes the result of what it returns. */
export type Runner<Context, Outcome> = (
  call: Call,
  work: (context: Context) => Promise<Outcome>,
) => Promise<Result>;

interface Declaration<Shape extends z.ZodRawShape, Context, Outcome> {
  name: string;
  title: string;
  description: string;
  effect: Effect;
  /** Whether a second, equal call changes nothing more. Reads always are. */
  idempotent?: boolean;
  /** For a tool that lists: adds `limit`, with this default, and `offset`. */
  pageSize?: number;
  input: Shape;
  /** A tool with one is offered only to a client that can show it. */
  view?: View;
  /** Imports the function that does the work. Starting the server loads none of them. */
  operation(): Promise<(context: Context, args: Args<Shape>) => Outcome | Promise<Outcome>>;
}

export interface Description {
  name: string;
  title: string;
  description: string;
  effect: Effect;
  idempotent: boolean;
  view?: View;
  inputSchema(): JsonSchema;
}

/** A tool that still needs its runner. A read's outcome is its result; a write's is what it did. */
export interface Tool<Context, Outcome = Result> extends Description {
  invoke(rawArgs: unknown, call: Call, runner: Runner<Context, Outcome>): Promise<Reply | Illustrated>;
}

export interface BoundTool extends Description {
  invoke(rawArgs: unknown, call: Call): Promise<Reply | Illustrated>;
}

export function defineTool<Shape extends z.ZodRawShape, Context, Outcome = Result>(
  declaration: Declaration<Shape, Context, NoInfer<Outcome>>,
): Tool<Context, Outcome> {
  const { name, title, description, effect, idempotent, pageSize, input, view } = declaration;
  let advertised: JsonSchema | undefined;
  const whole = (): z.ZodObject => z.object(pageSize ? { ...input, ...pageFields(pageSize) } : input);
  const inputSchema = (): JsonSchema => advertised ??= advertise(whole());
  let parsers: { whole: z.ZodObject; own: z.ZodObject<Shape>; page: z.ZodType<Page> } | undefined;
  return {
    name,
    title,
    description,
    effect,
    idempotent: idempotent ?? effect === "read",
    view,
    inputSchema,
    async invoke(rawArgs, call, runner) {
      parsers ??= { whole: whole(), own: z.object(input), page: z.object(pageFields(pageSize ?? 1)) };
      const cleaned = withoutBlanks(readArguments(rawArgs, inputSchema()), parsers.whole, effect === "read");
      try {
        const args = parseArguments(cleaned.args, parsers.own);
        const page = parseArguments(cleaned.args, parsers.page);
        const operation = await declaration.operation();
        const result = await runner(call, async (context) => await operation(context, args));
        if (result instanceof Illustrated) return result;
        const reply = result instanceof Listing ? pageOf(result, page) : result;
        const said = cleaned.warningsFor(reply);
        return said.length > 0 ? { ...reply, warnings: [reply.warnings ?? [], said].flat() } : reply;
      } catch (error) {
        const isInvalid = error instanceof ToolError && error.code === "invalid_argument";
        if (!isInvalid || cleaned.ignored.length === 0) throw error;
        throw error.adding(
          `These counted as blank, and were left out: ${
            cleaned.ignored.join(", ")
          }. To clear a field, send it ` +
            'alone, or as "none" where the tool says so.',
        );
      }
    },
  };
}

export function bind<Context, Outcome>(
  tools: Tool<Context, Outcome>[],
  runner: Runner<Context, Outcome>,
): BoundTool[] {
  return tools.map((tool) => ({ ...tool, invoke: (rawArgs, call) => tool.invoke(rawArgs, call, runner) }));
}
