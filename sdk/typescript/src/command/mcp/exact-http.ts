import { type JSONRPCMessage, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { isRecord, stringifyExact } from "../../json.js";
import type { Endpoint } from "./endpoint.js";
import { NotMcp } from "./http-faults.js";
import { asJson, type Message, parseLine } from "./lines.js";

// The official transport reads and writes messages with JSON.parse and JSON.stringify, which round long numbers. So a
// message passes through it inside a string, and is its own text again on either side.

function messageIn(text: string): Message {
  const message = parseLine(asJson(text));
  return isRecord(message) ? message : {};
}

/** A reply stays a reply, which is how the transport knows that a stream need not be resumed. */
function wrap(text: string): string {
  const isReply = messageIn(text).method === undefined;
  const fields = isReply ? { id: 0, result: { text } } : { method: "message", params: { text } };
  return JSON.stringify({ jsonrpc: "2.0", ...fields });
}

function unwrap(message: JSONRPCMessage): string {
  const inner = "result" in message ? message.result : "params" in message && message.params;
  return isRecord(inner) ? String(inner.text) : "";
}

function wrapEvents(body: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
  let retry = "";
  return body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream({ onRetry: (ms) => (retry = `retry: ${ms}\n`) }))
    .pipeThrough(
      new TransformStream({
        transform({ id, event = "message", data }, events) {
          events.enqueue(`${retry}${id ? `id: ${id}\n` : ""}event: ${event}\ndata: ${data && wrap(data)}\n\n`);
        },
      }),
    )
    .pipeThrough(new TextEncoderStream());
}

async function exactFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const line: string | undefined = typeof init?.body === "string" ? JSON.parse(init.body) : undefined;
  const response = await fetch(url, { ...init, body: line });
  if (!response.ok) return response;
  const type = response.headers.get("content-type")?.toLowerCase() ?? "";
  if (response.body && type.startsWith("text/event-stream")) return new Response(wrapEvents(response.body), response);
  const { id, method } = messageIn(line ?? "");
  if (id === undefined || method === undefined) return response;
  const text = await response.text();
  const reply = messageIn(text);
  // The transport would take any JSON, or an empty 202, and leave the request waiting for ever.
  if (reply.method !== undefined || stringifyExact(reply.id) !== stringifyExact(id)) throw new NotMcp();
  const headers = new Headers(response.headers);
  headers.set("content-type", "application/json");
  return new Response(wrap(text), { headers });
}

/** The message for the transport to send. It makes its headers from the fields, and `exactFetch` posts the line. */
export const outgoing = (line: string): JSONRPCMessage =>
  Object.defineProperty(JSON.parse(line), "toJSON", { value: () => line });

/** The official transport. It resumes a broken stream where the server allows that, and never posts a message twice. */
export function exactTransport({ url, headers }: Endpoint, receive: (text: string) => void) {
  const transport = new StreamableHTTPClientTransport(url, { requestInit: { headers }, fetch: exactFetch });
  // The client reads one message a line. In JSON, a line break can only be white space.
  transport.onmessage = (message) => receive(unwrap(message).replace(/[\r\n]/g, " "));
  return transport;
}
