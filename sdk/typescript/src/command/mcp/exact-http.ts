import { type JSONRPCMessage, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { isRecord, stringifyExact } from "../../json.js";
import type { Endpoint } from "./endpoint.js";
import { asJson, type Message, parseLine } from "./lines.js";

// The official transport reads and writes messages with JSON.parse and JSON.stringify, which round long numbers. So a
// message passes through it inside a string, and is its own text again on either side.

/** Whether the message is a reply, which is how the transport knows that a stream need not be resumed. */
function isReply(text: string): boolean {
  const message = parseLine(asJson(text));
  return isRecord(message) && message.method === undefined;
}

function wrap(text: string): string {
  const fields = isReply(text) ? { id: 0, result: { text } } : { method: "message", params: { text } };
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
  const response = await fetch(url, { ...init, body: typeof init?.body === "string" ? JSON.parse(init.body) : null });
  if (!response.ok || !response.body) return response;
  const type = response.headers.get("content-type")?.toLowerCase() ?? "";
  if (type.startsWith("text/event-stream")) return new Response(wrapEvents(response.body), response);
  if (!type.startsWith("application/json")) return response;
  return new Response(wrap(await response.text()), response);
}

/** The message for the transport to send. It makes its headers from the fields, and `exactFetch` posts the text. */
export function outgoing(message: Message): JSONRPCMessage {
  const text = stringifyExact(message);
  return Object.defineProperty(JSON.parse(text), "toJSON", { value: () => text });
}

/** The official transport. It resumes a broken stream where the server allows that, and never posts a message twice. */
export function exactTransport({ url, headers }: Endpoint, receive: (text: string) => void) {
  const transport = new StreamableHTTPClientTransport(url, { requestInit: { headers }, fetch: exactFetch });
  // The client reads one message a line. In JSON, a line break can only be white space.
  transport.onmessage = (message) => receive(unwrap(message).replace(/[\r\n]/g, " "));
  return transport;
}
