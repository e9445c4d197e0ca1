import { randomUUID } from "node:crypto";

/** A client for an agent key or a personal token. A body given as a string is sent as it is, so no digit is lost. */
export function apiClient(url, credential) {
  /** Any request: `{ status, headers, text, json }`. */
  async function send(method, path, body, headers = {}) {
    const reply = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${credential}`, "content-type": "application/json", ...headers },
      body: body === undefined || typeof body === "string" ? body : JSON.stringify(body),
    });
    const text = await reply.text();
    const json = text && reply.headers.get("content-type")?.includes("json") ? JSON.parse(text) : undefined;
    return { status: reply.status, headers: reply.headers, text, json };
  }

  async function succeed(method, path, body, headers) {
    const { status, text, json } = await send(method, path, body, headers);
    if (status >= 300) throw new Error(`${method} ${path} answered ${status}: ${text.slice(0, 500)}`);
    return json;
  }

  const attempts = new Map();
  return {
    send,
    create: (payload, headers) => succeed("POST", "/reviews", payload, headers),
    read: (review) => succeed("GET", `/reviews/${review.id}`),
    decide: (review, type, fields) =>
      succeed("POST", `/reviews/${review.id}/decision`, { type, version: review.version, ...fields }),
    withdraw: (review, reason) => succeed("POST", `/reviews/${review.id}/withdraw`, { reason }),
    registerTools: (tools) => succeed("PUT", "/tools", { tools }),
    /** Makes a new attempt, and returns the whole reply like `send`, since a refusal is often the point. */
    async resume(review, { wait = 0, ...fields } = {}) {
      const body = { resume_token: review.resume_token, attempt_id: randomUUID(), ...fields };
      const reply = await send("POST", `/reviews/${review.id}/resume?wait=${wait}`, body);
      if (reply.status === 200) attempts.set(review.id, body.attempt_id);
      return reply;
    },
    /** Reports on the attempt that resumed the review. */
    report: (review, status, fields) =>
      succeed("POST", `/reviews/${review.id}/outcome`, { attempt_id: attempts.get(review.id), status, ...fields }),
  };
}
