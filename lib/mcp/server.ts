// The SDK's export map points its types at "*.js.d.ts", so they are named here.
// @ts-types="@modelcontextprotocol/sdk/server"
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type Tool as ListedTool,
} from "@modelcontextprotocol/sdk/types.js";
import { PRODUCT_NAME, VERSION } from "../common/product.ts";
import { isRecord } from "../common/replies.ts";
import { type Answer, dispatch, type Toolbox } from "./dispatch.ts";
import { type Instructions, instructionsFor } from "./instructions.ts";
import { servePromptsAndResources } from "./prompts.ts";
import { StdioTransport } from "./stdio.ts";
import { type BoundTool, VIEW_TYPE } from "./tool.ts";

const GRACE_MS = 1_500;

export interface McpServer {
  server: Server;
  /** Resolves when the calls now running have been answered. */
  idle(): Promise<unknown>;
}

export function createServer(toolbox: Toolbox, instructions: Instructions): McpServer {
  const server = new Server({ name: PRODUCT_NAME, version: VERSION }, {
    capabilities: { tools: {}, prompts: {}, resources: {}, completions: {} },
    instructions: instructionsFor(toolbox.offered, instructions),
  });
  const running = new Set<Promise<Answer>>();
  const forClient = (): Toolbox =>
    showsViews(server) ? toolbox : { ...toolbox, offered: toolbox.offered.filter(({ view }) => !view) };
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: forClient().offered.map(listed) }));
  servePromptsAndResources(server, toolbox);
  // The SDK's own handler for tools/call answers odd arguments, even `null`, with a dump of its schema.
  server.fallbackRequestHandler = async ({ method, params = {} }, { signal, sendNotification }) => {
    if (method !== "tools/call") throw new McpError(ErrorCode.MethodNotFound, "Method not found");
    if (typeof params.name !== "string") {
      throw new McpError(
        ErrorCode.InvalidParams,
        "tools/call needs the name of a tool. tools/list has them.",
      );
    }
    const progressToken = params._meta?.progressToken;
    let reported = -1;
    const progress = (done: number, total: number): void => {
      // The protocol wants progress to rise with every notification.
      if (progressToken === undefined || done <= reported) return;
      reported = done;
      sendNotification({ method: "notifications/progress", params: { progressToken, progress: done, total } })
        .catch(() => {}); // The client has gone.
    };
    const answer = dispatch(forClient(), params.name, params.arguments, { cancelled: signal, progress });
    running.add(answer);
    return asResult(await answer.finally(() => running.delete(answer)));
  };
  return { server, idle: () => Promise.all(running) };
}

/** Serves until stdin closes, then gives the calls still running a moment to answer. */
export async function serveStdio({ server, idle }: McpServer): Promise<void> {
  const closed = Promise.withResolvers<void>();
  await server.connect(new StdioTransport(closed.resolve));
  await closed.promise;
  const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
  await Promise.race([pause(0).then(idle).then(() => pause(0)), pause(GRACE_MS)]);
}

export function listed(tool: BoundTool): ListedTool {
  const { name, title, description, effect, idempotent, view } = tool;
  return {
    name,
    title,
    description,
    inputSchema: { ...tool.inputSchema(), type: "object" },
    annotations: {
      readOnlyHint: effect === "read",
      destructiveHint: effect === "modify" || effect === "delete",
      idempotentHint: idempotent,
      openWorldHint: false,
    },
    ...view && { _meta: { ui: { resourceUri: view.uri } } },
  };
}

function showsViews(server: Server): boolean {
  const declared = server.getClientCapabilities()?.extensions?.["io.modelcontextprotocol/ui"];
  return isRecord(declared) && Array.isArray(declared.mimeTypes) && declared.mimeTypes.includes(VIEW_TYPE);
}

function asResult({ text, picture, isError }: Answer): CallToolResult {
  const content: CallToolResult["content"] = [{ type: "text", text }];
  if (picture) content.push({ type: "image", data: picture.bytes.toBase64(), mimeType: picture.mimeType });
  return isError ? { content, isError } : { content };
}
