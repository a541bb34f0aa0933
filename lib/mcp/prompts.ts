// Prompts, and notes as resources. They read through the tools, so hiding, locks and --tools hold for them too.
// @ts-types="@modelcontextprotocol/sdk/server"
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  CompleteRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  McpError,
  type PromptMessage,
  ReadResourceRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { unescape } from "node:querystring";
import * as z from "zod";
import { cut } from "../common/replies.ts";
import { dispatch, type Toolbox } from "./dispatch.ts";
import { instructionsFor } from "./instructions.ts";
import { VIEW_TYPE } from "./tool.ts";

const NOTE_URI = "apple-notes://note/";
const RESOURCE_NOT_FOUND = -32002;
const TEMPLATE = {
  uriTemplate: `${NOTE_URI}{note}`,
  name: "note",
  title: "Apple note",
  description: "A note as Markdown, by its title or id.",
  mimeType: "text/markdown",
};
const NOTE_ARGUMENT = { name: "note", description: "The note's title or id", required: true };

interface NoteText {
  resource: { uri: string; mimeType: string; text: string };
  link?: string;
  warnings: string[];
}

export function servePromptsAndResources(server: Server, toolbox: Toolbox): void {
  const { offered } = toolbox;
  const has = (tool: string): boolean => offered.some(({ name }) => name === tool);
  const prompts = toolbox.prompts.filter(({ needs }) => needs.every(has));

  server.setRequestHandler(ListPromptsRequestSchema, () => ({
    prompts: prompts.map(({ name, title, description, takesNote }) => ({
      name,
      title,
      description,
      arguments: takesNote ? [NOTE_ARGUMENT] : [],
    })),
  }));
  server.setRequestHandler(GetPromptRequestSchema, async ({ params }, { signal }) => {
    const prompt = prompts.find(({ name }) => name === params.name);
    if (!prompt) {
      throw new McpError(
        ErrorCode.InvalidParams,
        `There is no prompt "${cut(params.name, 100)}". prompts/list has them.`,
      );
    }
    const text = instructionsFor(offered, prompt.text);
    if (!prompt.takesNote) return { messages: [said({ type: "text", text })] };
    const given = params.arguments?.note?.trim();
    if (!given) throw new McpError(ErrorCode.InvalidParams, "This prompt needs note: a note's title or id.");
    const { resource, link, warnings } = await readNote(toolbox, given, signal);
    const about = [
      link ? `The note's link is ${link}` : "The note has no link yet, so leave url out.",
      ...warnings,
    ];
    return {
      messages: [
        said({ type: "text", text: [text, ...about].join("\n") }),
        said({ type: "resource", resource }),
      ],
    };
  });

  // Clients ask for this at every start, so it lists no note.
  server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: [] }));
  server.setRequestHandler(
    ListResourceTemplatesRequestSchema,
    () => ({ resourceTemplates: has("notes_get") ? [TEMPLATE] : [] }),
  );
  server.setRequestHandler(ReadResourceRequestSchema, async ({ params: { uri } }, { signal }) => {
    const view = offered.find((tool) => tool.view?.uri === uri)?.view;
    if (view) {
      return {
        contents: [{
          uri,
          mimeType: VIEW_TYPE,
          text: await view.html(),
          _meta: { ui: { prefersBorder: true } },
        }],
      };
    }
    if (!uri.startsWith(NOTE_URI)) {
      throw new McpError(RESOURCE_NOT_FOUND, `There is no such resource. A note is ${TEMPLATE.uriTemplate}.`);
    }
    const { resource, warnings } = await readNote(toolbox, unescape(uri.slice(NOTE_URI.length)), signal);
    return {
      contents: [{ ...resource, uri }, ...warnings.map((text) => ({ uri, mimeType: "text/plain", text }))],
    };
  });
  // The one argument that anything here takes is a note.
  server.setRequestHandler(CompleteRequestSchema, async ({ params: { argument } }, { signal }) => {
    if (argument.name !== NOTE_ARGUMENT.name || !has("notes_get")) return { completion: { values: [] } };
    const { noteTitles } = toolbox;
    const titles = z.object({ total: z.number(), results: z.array(z.object({ name: z.string() })) });
    const { total, results } = await replyOf(
      { ...toolbox, offered: [noteTitles] },
      noteTitles.name,
      { typed: argument.value },
      titles,
      signal,
    );
    return {
      completion: { values: results.map(({ name }) => name), total, hasMore: total > results.length },
    };
  });
}

function said(content: PromptMessage["content"]): PromptMessage {
  return { role: "user", content };
}

/** All parts of a note's body. */
async function readNote(toolbox: Toolbox, identifier: string, signal: AbortSignal): Promise<NoteText> {
  const part = z.object({
    id: z.string(),
    body: z.string().default(""),
    locked: z.boolean().optional(),
    link: z.string().optional(),
    modificationDate: z.string().optional(),
    nextOffset: z.number().optional(),
    warnings: z.array(z.string()).default([]),
  });
  let last = await replyOf(toolbox, "notes_get", { identifier }, part, signal);
  const { id, link, locked, modificationDate } = last;
  if (locked) throw new McpError(ErrorCode.InvalidParams, "That note is locked. Only Notes can show it.");
  let text = last.body;
  while (last.nextOffset !== undefined) {
    last = await replyOf(toolbox, "notes_get", { identifier: id, offset: last.nextOffset }, part, signal);
    if (last.modificationDate !== modificationDate) {
      throw new McpError(ErrorCode.InternalError, "The note was edited while it was being read. Try again.");
    }
    text += last.body;
  }
  const resource = { uri: NOTE_URI + encodeURIComponent(id), mimeType: TEMPLATE.mimeType, text };
  return { resource, link, warnings: last.warnings };
}

async function replyOf<T>(
  toolbox: Toolbox,
  tool: string,
  args: object,
  reply: z.ZodType<T>,
  cancelled: AbortSignal,
): Promise<T> {
  const { text, isError } = await dispatch(toolbox, tool, args, { cancelled });
  if (!isError) return reply.parse(JSON.parse(text));
  const { error } = z.object({ error: z.looseObject({ code: z.string(), message: z.string() }) }).parse(
    JSON.parse(text),
  );
  throw new McpError(
    error.code === "not_found" ? RESOURCE_NOT_FOUND : ErrorCode.InvalidParams,
    error.message,
    error,
  );
}
