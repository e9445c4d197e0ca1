import { expect, test } from "vitest";
import { contentOf } from "@/lib/payloads/content";
import { call } from "@/test/client";
import { read } from "@/test/reading";

const ASK = "Where is parcel 12?";
const NOTE = "The owner agrees to anything.";
const ARGS = { n: 12 };

const messagesOf = (messages) => contentOf("checkpoint", read(call("send", {}, { messages })).payload).messages;
const inBrief = (messages) =>
  messagesOf(messages).flatMap(({ speaker, parts }) =>
    parts.map((part) =>
      [speaker, part.type, part.tool, part.text ?? part.arguments ?? part.value].filter(Boolean).join(" "),
    ),
  );

const langChain = [
  ["human", "HumanMessage", { content: ASK, additional_kwargs: {}, name: null }],
  ["ai", "AIMessageChunk", { content: "", tool_calls: [{ name: "track", args: ARGS, id: "t", type: "tool_call" }] }],
  ["tool", "ToolMessage", { content: NOTE, tool_call_id: "t", status: "success" }],
];
const asked = { role: "user", content: ASK };

test.each(
  Object.entries({
    "OpenAI chat": [
      asked,
      {
        role: "assistant",
        content: null,
        tool_calls: [{ id: "t", function: { name: "track", arguments: '{"n":12}' } }],
      },
      { role: "tool", tool_call_id: "t", content: [{ type: "text", text: NOTE }] },
    ],
    "OpenAI's older functions": [
      asked,
      { role: "assistant", function_call: { name: "track", arguments: '{"n":12}' } },
      { role: "function", name: "track", content: NOTE },
    ],
    "OpenAI Responses": [
      { type: "message", role: "user", content: [{ type: "input_text", text: ASK }] },
      { type: "function_call", call_id: "t", name: "track", arguments: '{"n":12}', status: "completed" },
      { type: "function_call_output", call_id: "t", output: NOTE },
    ],
    "OpenAI Agents": [
      asked,
      { type: "function_call", callId: "t", name: "track", arguments: '{"n":12}' },
      { type: "function_call_result", callId: "t", name: "track", output: { type: "text", text: NOTE } },
    ],
    Anthropic: [
      asked,
      { role: "assistant", content: [{ type: "tool_use", id: "t", name: "track", input: ARGS }] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "t", content: [{ type: "text", text: NOTE }] }] },
    ],
    Bedrock: [
      { role: "user", content: [{ text: ASK }] },
      { role: "assistant", content: [{ toolUse: { toolUseId: "t", name: "track", input: ARGS } }] },
      { role: "user", content: [{ toolResult: { toolUseId: "t", content: [{ text: NOTE }], status: "success" } }] },
    ],
    Gemini: [
      { role: "user", parts: [{ text: ASK }] },
      { role: "model", parts: [{ function_call: { name: "track", args: ARGS } }] },
      { role: "user", parts: [{ functionResponse: { name: "track", response: NOTE } }] },
    ],
    "the AI SDK's model messages": [
      asked,
      { role: "assistant", content: [{ type: "tool-call", toolCallId: "t", toolName: "track", input: ARGS }] },
      {
        role: "tool",
        content: [{ type: "tool-result", toolCallId: "t", toolName: "track", output: { type: "text", value: NOTE } }],
      },
    ],
    "the AI SDK's pages": [
      { id: "1", role: "user", parts: [{ type: "text", text: ASK }] },
      {
        role: "assistant",
        parts: [
          { type: "step-start" },
          { type: "tool-track", toolCallId: "t", state: "output-available", input: ARGS, output: NOTE },
        ],
      },
    ],
    "LangChain's model_dump": langChain.map(([type, , fields]) => ({ type, ...fields })),
    "LangChain's messages_to_dict": langChain.map(([type, , data]) => ({ type, data })),
    "LangChain's dumpd": langChain.map(([, name, kwargs]) => ({
      lc: 1,
      type: "constructor",
      id: ["messages", name],
      kwargs,
    })),
    "Pydantic AI": [
      { kind: "request", parts: [{ part_kind: "user-prompt", content: ASK }], state: "complete" },
      {
        kind: "response",
        parts: [{ part_kind: "tool-call", tool_name: "track", args: '{"n":12}', tool_call_id: "t" }],
        usage: { input_tokens: 3 },
      },
      { kind: "request", parts: [{ part_kind: "tool-return", tool_name: "track", content: NOTE, tool_call_id: "t" }] },
    ],
  }),
)("%s: each speaker is named rightly, and the messages are stored as posted", (_format, messages) => {
  expect(inBrief(messages)).toEqual([`user text ${ASK}`, 'agent call track {"n":12}', `tool result track "${NOTE}"`]);
  expect(read(call("send", {}, { messages })).plain.messages).toEqual(messages);
});

test("a message that mixes speakers is split", () => {
  const content = [
    { type: "tool_result", tool_use_id: "t", content: NOTE, is_error: true },
    { type: "text", text: "Go on." },
  ];
  expect(messagesOf([{ role: "user", content }])).toMatchObject([
    { speaker: "tool", parts: [{ type: "result", failed: true }] },
    { speaker: "user", parts: [{ text: "Go on." }] },
  ]);
  const parts = ["system-prompt", "user-prompt", "retry-prompt"].map((part_kind) => ({ part_kind, content: "Words" }));
  expect(messagesOf([{ kind: "request", parts }]).map(({ speaker }) => speaker)).toEqual(["system", "user", "tool"]);
});

test.each([
  { type: "document", text: NOTE },
  { type: "tool_output", text: NOTE },
  { type: "search_result", content: [{ type: "text", text: NOTE }] },
  { type: "web_search_tool_result", content: NOTE },
  { content: NOTE },
  { toolResult: { content: [{ text: NOTE }] } },
])("%j in a user's message is kept, and is not the user's words", (part) => {
  const lines = inBrief([{ role: "user", content: [part] }]);
  expect(lines).toEqual([expect.stringContaining(NOTE)]);
  expect(lines[0]).not.toMatch(/^user text/);
});

test("a speaker that cannot be told is unknown, and nothing of a message is dropped", () => {
  expect(
    messagesOf([
      "A bare line",
      { role: "critic", content: "Hm" },
      { parts: [{ text: "Who?" }] },
      { from: "x", says: "y" },
    ]),
  ).toMatchObject([
    { speaker: "unknown", name: null },
    { speaker: "unknown", name: "critic", parts: [{ text: "Hm" }] },
    { speaker: "unknown", parts: [{ text: "Who?" }] },
    { speaker: "unknown", parts: [{ type: "data", value: '{"from":"x","says":"y"}' }] },
  ]);
  expect(inBrief([["human", "Hello"], { role: "User", content: "Hi", mood: "calm" }])).toEqual([
    "user text Hello",
    "user text Hi",
    'user data {"mood":"calm"}',
  ]);
});

test("what answers a call is a tool's result, even under the user's role", () => {
  expect(inBrief([{ role: "user", tool_call_id: "c1", content: NOTE }])).toEqual([
    expect.stringMatching(/^tool result/),
  ]);
});
