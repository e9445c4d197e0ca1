import { randomUUID } from "node:crypto";
import { createInstall, type Install } from "@/test/server";
import { checkpoint, TOOL } from "./checkpoint";
import { client } from "./http";

export interface Posted {
  id: string;
  version: number;
  status: string;
  resume_token: string;
}

export const SMALL_AMOUNT = 5;

export const ALLOW_RULE = {
  name: "small refunds",
  when: { tool: TOOL.name, condition: `args.amount <= ${SMALL_AMOUNT}` },
  effect: "allow",
};
const REVIEW_RULE = { name: "other refunds", when: { tool: TOOL.name }, effect: "review", deadline: "4h" };

/** A running install with a policy, an agent whose tool has a schema, and an operator. */
export async function openStage({
  rules = [ALLOW_RULE, REVIEW_RULE],
  ...given
}: {
  rules?: object[];
  install?: Install;
} = {}) {
  const install = given.install ?? (await createInstall());
  const { key } = await install.addAgent();
  const token = await install.addToken((await install.addUser("operator")).email);
  await install.runJson(["policy", "apply", "-"], { input: JSON.stringify({ rules }) });
  const server = await install.serve();
  const [agent, operator] = [client(`${server.url}/api/v1`, key), client(`${server.url}/api/v1`, token)];
  // A server in use has served a page, after which Next tracks every promise in the process.
  await (await fetch(`${server.url}/sign-in`)).text();
  await agent("PUT", "/tools", { tools: [TOOL] });

  const post = (body: unknown = checkpoint()) => agent<Posted>("POST", "/reviews", body);
  const approve = ({ id, version }: Posted) =>
    operator("POST", `/reviews/${id}/decision`, { type: "approve", version });
  /** Says whether the call may run. */
  async function resume({ id, resume_token }: Posted, wait = 0, attempt_id = randomUUID()): Promise<boolean> {
    const body = { resume_token, attempt_id };
    return (await agent<{ action?: string }>("POST", `/reviews/${id}/resume?wait=${wait}`, body)).action === "run";
  }
  async function cycle(body?: unknown, { outcome = false } = {}): Promise<void> {
    const [review, attempt_id] = [await post(body), randomUUID()];
    if (review.status === "pending") await approve(review);
    if (!(await resume(review, 0, attempt_id))) throw new Error("An approved call was not released.");
    if (outcome) await agent("POST", `/reviews/${review.id}/outcome`, { attempt_id, status: "succeeded" });
  }
  return { install, server, key, post, approve, resume, cycle, close: install.remove };
}

export type Stage = Awaited<ReturnType<typeof openStage>>;
