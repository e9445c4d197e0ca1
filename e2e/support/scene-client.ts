import { randomUUID } from "node:crypto";
import { apiClient } from "../../test/client";

/** The API as a browser test needs it, to set a scene: a step that is refused throws, and the others give their JSON. */
export function sceneClient(url, credential) {
  const api = apiClient(url, credential);
  const attempts = new Map();
  return {
    send: api.send,
    read: api.read,
    create: (payload, headers) => succeed(api.post(payload, headers)),
    decide: (review, type, fields) => succeed(api.decide(review, type, fields)),
    withdraw: (review, reason) => succeed(api.act(review, "withdraw", { reason })),
    registerTools: (tools) => succeed(api.send("PUT", "/tools", { tools })),
    /** Makes a new attempt, and returns the whole reply like `send`, since a refusal is often the point. */
    async resume(review, { wait = 0, attempt_id = randomUUID(), ...fields } = {}) {
      const reply = await api.resume(review, { attempt_id, ...fields }, wait);
      if (reply.status === 200) attempts.set(review.id, attempt_id);
      return reply;
    },
    /** Reports on the attempt that resumed the review. */
    report: (review, status, fields) =>
      succeed(api.act(review, "outcome", { attempt_id: attempts.get(review.id), status, ...fields })),
  };
}

async function succeed(request) {
  const { status, text, json } = await request;
  if (status >= 300) throw new Error(`The API answered ${status}: ${text.slice(0, 500)}`);
  return json;
}
