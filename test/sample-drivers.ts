import { randomUUID } from "node:crypto";
import { afterAll, beforeAll } from "vitest";
import { z } from "zod";
import { serialize } from "@/lib/base/json/serialize";
import { DRIVERS } from "@/lib/notifications/drivers";
import { post, resultOf } from "@/lib/notifications/post";

const people = {
  type: "people",
  label: "Sample",
  description: "Posts what it is given.",
  fields: [
    { name: "url", label: "URL", input: "url", destination: true },
    { name: "password", label: "Password", input: "text", secret: "entered", optional: true },
    { name: "key", label: "Key", input: "text", secret: "generated", generate: randomUUID },
  ],
  settings: z.object({ url: z.string(), password: z.string().optional(), key: z.string() }),
  concurrency: 1,
  digests: true,
  retryDelaysMs: [3_600_000, 3_600_000],
  async send({ settings, signal, ...sending }) {
    const headers = { "x-password": settings.password ?? "", "x-key": settings.key };
    const reply = await post(settings.url, { body: serialize(sending), headers, signal });
    return { ...resultOf(reply), disable: reply.status === 410, memory: { last: sending.deliveryId } };
  },
};

const changes = ["created", "approved", "rejected", "escalated", "revoked"].map((verb) => `review.${verb}`);

/** Adds the types `people`, `each` (two recipients) and `program`, which pass on all that a driver is given. */
export function withSampleDrivers() {
  const samples = [
    people,
    { ...people, type: "each", recipients: async () => ["a@example.com", "b@example.com"] },
    { ...people, type: "program", events: { types: changes, send: people.send }, digests: false },
  ];
  beforeAll(() => void DRIVERS.push(...samples));
  afterAll(() => void DRIVERS.splice(-samples.length));
}
