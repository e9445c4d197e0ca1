import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import type { ModelSettings } from "@/lib/base/settings";
import { type Provider, readModelSettings } from "@/lib/model/settings";

export const MODEL_KEY = "sample-model-key";
export const USAGE = { input: 120, output: 30 };

interface JsonSchema {
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: unknown;
  items?: JsonSchema;
  anyOf?: JsonSchema[];
}

interface Body {
  model: string;
  tools?: { name: string; input_schema: JsonSchema }[];
  output_config?: { format?: { schema: JsonSchema } };
  text?: { format?: { schema: JsonSchema } };
  response_format?: { type: string; json_schema?: { schema: JsonSchema } };
}

export interface ModelRequest {
  provider: Provider;
  key: string | undefined;
  /** The whole request, as sent. */
  text: string;
  body: Body;
  /** The schema that the reply is asked to fit. */
  schema: JsonSchema | undefined;
}

/** What the model does: write something, answer with an HTTP error, never answer, or drop the connection. */
export type Behaviour =
  | { write: string | object; cutOff?: boolean; inputTokens?: number }
  | { refuse: string }
  | { status: number; message?: string; retryAfter?: string; code?: string }
  | "hang"
  | "crash";
export type Script = (request: ModelRequest) => Behaviour | Promise<Behaviour>;

const PATHS: Record<string, Provider> = {
  "/v1/messages": "anthropic",
  "/v1/responses": "openai",
  "/v1/chat/completions": "compatible",
};

const REPLIES: Record<Provider, (body: Body, write: string | object, text: string, cutOff?: boolean) => object> = {
  anthropic({ model, tools }, write, text, cutOff) {
    // Models without structured output are made to call a tool instead.
    const tool = typeof write === "object" && tools?.[0];
    return {
      id: "msg_1",
      type: "message",
      role: "assistant",
      model,
      content: [tool ? { type: "tool_use", id: "toolu_1", name: tool.name, input: write } : { type: "text", text }],
      stop_reason: cutOff ? "max_tokens" : tool ? "tool_use" : "end_turn",
      usage: { input_tokens: USAGE.input, output_tokens: USAGE.output },
    };
  },
  openai: ({ model }, _write, text, cutOff) => ({
    id: "resp_1",
    object: "response",
    created_at: 1,
    model,
    status: cutOff ? "incomplete" : "completed",
    incomplete_details: cutOff ? { reason: "max_output_tokens" } : null,
    output: [
      { id: "msg_1", type: "message", role: "assistant", content: [{ type: "output_text", text, annotations: [] }] },
    ],
    usage: { input_tokens: USAGE.input, output_tokens: USAGE.output },
  }),
  compatible: ({ model }, _write, content, cutOff) => ({
    id: "chatcmpl-1",
    object: "chat.completion",
    created: 1,
    model,
    choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: cutOff ? "length" : "stop" }],
    usage: { prompt_tokens: USAGE.input, completion_tokens: USAGE.output },
  }),
};

const REFUSALS: Record<Provider, (refusal: string) => object> = {
  anthropic: (text) => ({ content: [{ type: "text", text }], stop_reason: "refusal" }),
  openai: (refusal) => ({
    output: [{ id: "msg_1", type: "message", role: "assistant", content: [{ type: "refusal", refusal }] }],
  }),
  compatible: (refusal) => ({
    choices: [{ index: 0, message: { role: "assistant", content: null, refusal }, finish_reason: "stop" }],
  }),
};

/** OpenAI refuses a schema in which an object has an optional field or allows others. */
function isStrict({ properties, required = [], additionalProperties, items, anyOf = [] }: JsonSchema): boolean {
  const closed = !properties || (additionalProperties === false && required.length === Object.keys(properties).length);
  return closed && [...Object.values(properties ?? {}), ...anyOf, ...(items ? [items] : [])].every(isStrict);
}

/** Plays these in turn, and then repeats the last. */
export function inTurn(...behaviours: [Behaviour, ...Behaviour[]]): Script {
  let next = 0;
  return () => behaviours[Math.min(next++, behaviours.length - 1)] ?? behaviours[0];
}

/** A stand-in for all three providers, on loopback. Set `script` to change what it does. */
export async function startModelServer(script: Script = () => "hang") {
  const requests: ModelRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const send = (status: number, json: object, retryAfter?: string) =>
      response
        .writeHead(status, { "content-type": "application/json", ...(retryAfter && { "retry-after": retryAfter }) })
        .end(JSON.stringify(json));
    const fail = (status: number, message = "Sample failure", retryAfter?: string, code?: string) =>
      send(status, { type: "error", error: { type: "api_error", message, code } }, retryAfter);

    const provider = PATHS[incoming.url ?? ""];
    if (!provider) return fail(404, "Not found");
    const text = await readText(incoming).catch(() => null);
    if (text === null) return;
    const body: Body = JSON.parse(text);
    const format = body.output_config?.format ?? body.text?.format ?? body.response_format?.json_schema;
    const schema = format?.schema ?? body.tools?.[0]?.input_schema;
    const { "x-api-key": apiKey, authorization } = incoming.headers;
    const key = provider === "anthropic" ? apiKey?.toString() : authorization?.replace("Bearer ", "");
    const request = { provider, key, text, body, schema };
    requests.push(request);
    if (provider === "openai" && schema && !isStrict(schema)) return fail(400, "The schema is not strict");

    const behaviour = await model.script(request);
    if (behaviour === "hang") return;
    if (behaviour === "crash") return response.destroy();
    if ("status" in behaviour) return fail(behaviour.status, behaviour.message, behaviour.retryAfter, behaviour.code);
    if ("refuse" in behaviour)
      return send(200, { ...REPLIES[provider](body, "", ""), ...REFUSALS[provider](behaviour.refuse) });
    const { write, cutOff, inputTokens } = behaviour;
    const reply = REPLIES[provider](body, write, typeof write === "string" ? write : JSON.stringify(write), cutOff);
    send(
      200,
      inputTokens ? { ...reply, usage: { prompt_tokens: inputTokens, completion_tokens: USAGE.output } } : reply,
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;

  const model = {
    script,
    requests,
    /** The settings that point Holdshort at this server. */
    env: (name = "compatible/sample-model") => ({
      HOLDSHORT_MODEL: name,
      HOLDSHORT_MODEL_URL: url,
      HOLDSHORT_MODEL_KEY: MODEL_KEY,
    }),
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
  return model;
}
export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;

export const modelSettings = (server: ModelServer, name?: string) =>
  readModelSettings(server.env(name)) as ModelSettings;
