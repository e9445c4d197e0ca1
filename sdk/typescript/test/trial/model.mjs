import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export const PROMPT = "Tidy the project, please.";

const event = (data) => `${data.type ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`;

// Each turns the calls of one turn into the events that its API streams. A turn without calls ends the conversation.

function anthropic(calls) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const blocks = calls.map(({ id, name, args }) => [
    { type: "tool_use", id, name, input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify(args) },
  ]);
  if (!calls.length)
    blocks.push([
      { type: "text", text: "" },
      { type: "text_delta", text: "Done." },
    ]);
  const message = { id: `msg_${crypto.randomUUID()}`, type: "message", role: "assistant", model: "scripted" };
  return [
    { type: "message_start", message: { ...message, content: [], usage } },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: calls.length ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function openai(calls) {
  const items = calls.map(({ id, args, ...names }) =>
    typeof args === "string"
      ? { type: "custom_tool_call", call_id: id, ...names, input: args }
      : { type: "function_call", call_id: id, ...names, arguments: JSON.stringify(args) },
  );
  if (!calls.length)
    items.push({ type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] });
  const response = { id: `resp_${crypto.randomUUID()}` };
  return [
    { type: "response.created", response },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response },
  ];
}

function google(calls) {
  const parts = calls.length ? calls.map((functionCall) => ({ functionCall })) : [{ text: "Done." }];
  return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }];
}

const APIS = [
  [/\/v1\/messages(\?|$)/, anthropic],
  [/\/responses$/, openai],
  [/:streamGenerateContent/, google],
];

/**
 * A model on loopback that plays `turns`, each a list of `{ name, args }` or a function that gives one. A conversation without
 * the prompt is a subagent's, and plays `subagentTurns`. It is the host's proxy too, and refuses everything that would leave.
 */
export async function scriptedModel(turns, subagentTurns = []) {
  const left = { main: [...turns], subagent: [...subagentTurns] };
  const heard = { main: "", subagent: "" };
  let count = 0;
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const [, stream] = APIS.find(([path]) => request.url.startsWith("/") && path.test(request.url)) ?? [];
    if (!stream) return response.writeHead(404).end("{}");
    const who = body.includes(PROMPT) ? "main" : "subagent";
    // A host also asks for titles and the like, and offers no tools then.
    const isTurn = /"tools":\[\{/.test(body);
    if (isTurn) heard[who] = body;
    const turn = (isTurn && left[who].shift()) || [];
    const calls = (typeof turn === "function" ? await turn(body) : turn).map((call) => ({
      id: `call_${++count}`,
      ...call,
    }));
    response.writeHead(200, { "content-type": "text/event-stream" }).end(stream(calls).map(event).join(""));
  });
  server.on("connect", (_, socket) => socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, heard, close: () => server.close().closeAllConnections() };
}
