import { afterAll, beforeAll, expect, test } from "vitest";
import { apiClient } from "@/test/client";
import { goodReply } from "@/test/model-replies";
import { startModelServer } from "@/test/model-server";
import { checkpoint, RAW_KINDS, rawContext } from "@/test/payloads";
import { createInstall, until } from "@/test/server";

const model = await startModelServer();
const env = { ...model.env(), HOLDSHORT_MODEL_CONCURRENCY: "5" };
let install;
let key;

beforeAll(async () => {
  install = await createInstall();
  ({ key } = await install.addAgent());
});
afterAll(async () => {
  await install?.remove();
  await model.close();
});

/** Starts a server and leaves it in the middle of a call for one review of each kind. */
async function midCall() {
  model.script = () => "hang";
  model.requests.length = 0;
  const server = await install.serve({ env });
  const bodies = [checkpoint(), ...RAW_KINDS.map((kind) => rawContext(kind, { risk_level: "high" }))];
  const reviews = await Promise.all(bodies.map((body) => apiClient(server.url, key).create(body)));
  await until(() => model.requests.length === bodies.length, "the calls");
  return { server, reviews };
}

async function readOnce(server, reviews, ready) {
  const agent = apiClient(server.url, key);
  return until(async () => {
    const now = await Promise.all(reviews.map(agent.read));
    return now.every(ready) && now;
  }, "the model's work");
}

test("calls that kill -9 cut off are made again after the next start", async () => {
  const { server, reviews } = await midCall();
  await server.kill();
  model.script = goodReply;
  await server.start();
  const done = await readOnce(server, reviews, ({ summary }) => summary.source === "model");
  expect(done.map(({ draft }) => draft?.status)).toEqual([undefined, "done", "done", "done", "done"]);
  await server.stop();
});

test("a stop does not wait for the model, and a start without one skips the drafts that were left", async () => {
  const { server, reviews } = await midCall();
  expect((await server.stop()).code).toBe(0);
  const [, ...raw] = await readOnce(await install.serve(), reviews, ({ draft }) => draft?.status !== "pending");
  expect(raw).toMatchObject(Array(4).fill({ draft: { status: "skipped" }, degraded: false, status: "pending" }));
});

test("a bad model setting stops the start with one line", async () => {
  const { code, stderr } = await install.run(["start", "--port", "0"], { env: { HOLDSHORT_MODEL: "compatible/a" } });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^holdshort: HOLDSHORT_MODEL_URL must be [^\n]+\n$/)]);
});
