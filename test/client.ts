import { randomUUID } from "node:crypto";

/** A checkpoint whose arguments are given as JSON text, so that the test itself rounds nothing. */
export const callText = (tool, args, rest = {}) =>
  JSON.stringify({ ...rest, pending_action: { tool, arguments: "ARGS" } }).replace('"ARGS"', () => args);

export const call = (tool, args, rest = {}) => ({ pending_action: { tool, arguments: args }, ...rest });

/** Talks to the HTTP API with one credential. A body that is a string or bytes is sent as it is. */
export function apiClient(url, credential, transport = fetch) {
  async function send(method, path, body, { headers, ...init } = {}) {
    const asIs = body === undefined || typeof body === "string" || body instanceof Uint8Array;
    const response = await transport(`${url}/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${credential}`, "content-type": "application/json", ...headers },
      body: asIs ? body : JSON.stringify(body),
      ...init,
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const text = bytes.toString();
    const json = /[/+]json$/.test(response.headers.get("content-type")) ? JSON.parse(text) : undefined;
    return { status: response.status, headers: response.headers, bytes, text, json };
  }

  const act = (review, verb, body = {}, init = {}) => send("POST", `/reviews/${review.id}/${verb}`, body, init);
  const get = (path, init) => send("GET", path, undefined, init);
  const post = (body, headers) => send("POST", "/reviews", body, { headers });
  return {
    send,
    get,
    post,
    act,
    create: async (body, headers) => expectStatus(201, await post(body, headers)),
    read: async (review) => ok(await get(`/reviews/${review.id}`)),
    decide: (review, type, rest) => act(review, "decision", { type, version: review.version, ...rest }),
    /** Edits with arguments given as JSON text. */
    edit: (review, args) => act(review, "decision", `{"type":"edit","version":${review.version},"arguments":${args}}`),
    resume: (review, rest, wait = 0, init = {}) =>
      act(
        review,
        `resume?wait=${wait}`,
        { resume_token: review.resume_token, attempt_id: randomUUID(), ...rest },
        init,
      ),
  };
}

function expectStatus(status, reply) {
  if (reply.status !== status) throw new Error(`Expected ${status}, got ${reply.status}: ${reply.text.slice(0, 500)}`);
  return reply.json;
}

export const ok = (reply) => expectStatus(200, reply);

/** A refusal in short, such as "409 stale". */
export const refusal = (reply) => `${reply.status} ${reply.json?.code}`;
