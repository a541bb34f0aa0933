import { z } from "zod";
import type { Call } from "../common/call.ts";
import { type Illustrated, Listing, type Reply } from "../common/replies.ts";
import { parseArguments } from "./arguments.ts";
import { pageFields, pageOf } from "./paging.ts";
import type { PlaceholderRules } from "./placeholders.ts";
import { advertise, type JsonSchema } from "./schema.ts";

/** What a tool does to a person's data. It gives the hints and the --read-only filter. */
export type Effect = "read" | "add" | "modify" | "delete";

export type Result = Reply | Listing | Illustrated;

interface Declaration<Shape extends z.ZodRawShape, Service> extends PlaceholderRules {
  name: string;
  title: string;
  description: string;
  effect: Effect;
  /** Whether a second, equal call changes nothing more. Reads always are. */
  idempotent?: boolean;
  /** For a tool that lists: adds `limit`, with this default, and `offset`. */
  pageSize?: number;
  input: Shape;
  run(args: z.output<z.ZodObject<Shape>>, service: Service, call: Call): Result | Promise<Result>;
}

export interface Description {
  name: string;
  title: string;
  description: string;
  effect: Effect;
  idempotent: boolean;
  inputSchema(): JsonSchema;
}

/** A tool that still needs the service that does its work. */
export interface Tool<Service> extends Description {
  invoke(
    rawArgs: unknown,
    service: (call: Call) => Promise<Service>,
    call: Call,
  ): Promise<Reply | Illustrated>;
}

export interface BoundTool extends Description {
  invoke(rawArgs: unknown, call: Call): Promise<Reply | Illustrated>;
}

export function defineTool<Shape extends z.ZodRawShape, Service>(
  declaration: Declaration<Shape, Service>,
): Tool<Service> {
  const { name, title, description, effect, idempotent, pageSize, input } = declaration;
  let advertised: JsonSchema | undefined;
  const inputSchema = (): JsonSchema =>
    advertised ??= advertise(z.object(pageSize ? { ...input, ...pageFields(pageSize) } : input));
  let parsers: { own: z.ZodObject<Shape>; page: z.ZodObject<ReturnType<typeof pageFields>> } | undefined;
  return {
    name,
    title,
    description,
    effect,
    idempotent: idempotent ?? effect === "read",
    inputSchema,
    async invoke(rawArgs, service, call) {
      parsers ??= { own: z.object(input), page: z.object(pageFields(pageSize ?? 1)) };
      const [args, page] = parseArguments(rawArgs, [parsers.own, parsers.page], inputSchema(), declaration);
      const result = await declaration.run(args, await service(call), call);
      return result instanceof Listing ? pageOf(result, page) : result;
    },
  };
}

/** `service` is first called when one of the tools runs, so that starting loads and touches nothing. */
export function bind<Service>(
  tools: Tool<Service>[],
  service: (call: Call) => Promise<Service>,
): BoundTool[] {
  return tools.map((tool) => ({ ...tool, invoke: (rawArgs, call) => tool.invoke(rawArgs, service, call) }));
}
