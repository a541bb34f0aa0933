// A model that makes the given tool calls, one a turn, and then answers with what they returned.
// It speaks as much of Anthropic's, OpenAI's and Google's streaming APIs as the three clients need.

const events = (list) =>
  new Response(
    list.map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`)
      .join(""),
    {
      headers: { "content-type": "text/event-stream" },
    },
  );

/** For each API: the tools that a request offers, the results in it, and how a call or a text is sent. */
const APIS = {
  "/v1/messages": {
    tools: ({ tools = [] }) => tools,
    results: ({ messages }) =>
      messages.flatMap(({ content }) => content).filter(({ type }) => type === "tool_result"),
    reply: ({ tool, args, id, text }) => [
      {
        type: "message_start",
        message: { id, role: "assistant", content: [], usage: { input_tokens: 1, output_tokens: 1 } },
      },
      {
        type: "content_block_start",
        index: 0,
        content_block: tool
          ? { type: "tool_use", id, name: tool.name, input: {} }
          : { type: "text", text: "" },
      },
      {
        type: "content_block_delta",
        index: 0,
        delta: tool
          ? { type: "input_json_delta", partial_json: JSON.stringify(args) }
          : { type: "text_delta", text },
      },
      { type: "content_block_stop", index: 0 },
      {
        type: "message_delta",
        delta: { stop_reason: tool ? "tool_use" : "end_turn" },
        usage: { output_tokens: 1 },
      },
      { type: "message_stop" },
    ],
  },
  "/v1/responses": {
    tools: ({ tools = [] }) =>
      tools.flatMap((tool) => tool.tools?.map(({ name }) => ({ name, namespace: tool.name })) ?? tool),
    results: ({ input }) => input.filter(({ type }) => type === "function_call_output"),
    reply: ({ tool, args, id, text }) => [
      { type: "response.created", response: { id } },
      {
        type: "response.output_item.done",
        item: tool
          ? {
            type: "function_call",
            call_id: id,
            name: tool.name,
            namespace: tool.namespace,
            arguments: JSON.stringify(args),
          }
          : { type: "message", role: "assistant", content: [{ type: "output_text", text }] },
      },
      { type: "response.completed", response: { id } },
    ],
  },
  ":streamGenerateContent": {
    tools: ({ tools = [] }) => tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations),
    results: ({ contents }) =>
      contents.flatMap(({ parts }) => parts).filter(({ functionResponse }) => functionResponse),
    reply: ({ tool, args, text }) => [{
      candidates: [{
        content: { role: "model", parts: [tool ? { functionCall: { name: tool.name, args } } : { text }] },
        finishReason: "STOP",
      }],
    }],
  },
};

/** Usage: mock_model.ts PORT CALLS COMMAND…, where CALLS is `[[tool, args], …]`. It ends with the command. */
const [port, script, program, ...args] = Deno.args;
const calls = JSON.parse(script);
Deno.serve({ hostname: "127.0.0.1", port: Number(port), onListen() {} }, async (request) => {
  const [, api] = Object.entries(APIS).find(([path]) => new URL(request.url).pathname.endsWith(path)) ?? [];
  if (!api) return new Response(null, { status: 404 });
  const body = await request.json();
  const results = api.results(body).filter((result) => !JSON.stringify(result).includes("call_search"));
  const [wanted, args] = calls[results.length] ?? [];
  const offered = api.tools(body);
  const tool = wanted && offered.find(({ name }) => name?.endsWith(wanted));
  // Claude Code shows a server's tools only by name, until the model looks them up.
  const search = wanted && !tool && api.results(body).length === 0 &&
    offered.find(({ name }) => name === "ToolSearch");
  if (search) {
    const query = `select:${calls.map(([name]) => `mcp__apple-notes__${name}`)}`;
    return events(api.reply({ tool: search, args: { query }, id: "call_search" }));
  }
  const text = wanted
    ? `${wanted} is not among ${offered.map(({ name, type }) => name ?? type)}`
    : JSON.stringify(results);
  return events(api.reply({ tool, args, id: `call_${results.length}`, text }));
});
Deno.exit((await new Deno.Command(program, { args, stdin: "null" }).spawn().status).code);
