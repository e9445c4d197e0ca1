import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { signIn } from "@/test/sign-in";
import { timeMs } from "../measure";
import { type Figure, round } from "../report";
import { openStage, type Stage } from "../stage";
import { PAYLOAD_SHAPES, REGISTRY_SHAPES, VALUE_SHAPES } from "./shapes";

const GOAL_MS = 1000;

const TOOL = {
  name: "import_rows",
  input_schema: {
    type: "object",
    properties: { data: { items: { not: { type: "null" } } }, mode: { type: "string", default: "append" } },
  },
};
const RULES = [
  { name: "no replacing", when: { tool: TOOL.name, condition: "args.mode == 'replace'" }, effect: "deny" },
  { name: "imports", when: { tool: TOOL.name, condition: "size(args.data) >= 0" }, effect: "review" },
  { name: "snapshots", when: { kind: "snapshot" }, effect: "review" },
];

interface Wait {
  step: string;
  ms: number;
  /** What the server's main thread computed meanwhile. Other load on the machine hardly changes it. */
  cpuMs: number;
}

const cpuMsOf = (pid: number | undefined) =>
  Number.parseInt(readFileSync(`/proc/${pid}/task/${pid}/schedstat`, "utf8"), 10) / 1e6;

/** The longest that another agent's small post takes while `work` runs. */
async function longestWait(stage: Stage, step: string, work: Promise<unknown>): Promise<Wait> {
  const wait = { step, ms: 0, cpuMs: 0 };
  let running = true;
  async function poll() {
    for (; running; await sleep(10)) {
      const before = cpuMsOf(stage.server.pid);
      wait.ms = Math.max(wait.ms, await timeMs(stage.post));
      wait.cpuMs = Math.max(wait.cpuMs, cpuMsOf(stage.server.pid) - before);
    }
  }
  await Promise.all([poll(), work.finally(() => (running = false))]);
  return wait;
}

/** Replies are left as text, since parsing megabytes here would count as the other agent's wait. */
async function textOf(reply: Promise<Response>): Promise<string> {
  const response = await reply;
  const text = await response.text();
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}: ${text.slice(0, 300)}`);
  return text;
}

/** The same shape, with most of its values changed. */
const changed = (value: string) => value.replace(/[12]/g, (digit) => (digit === "1" ? "2" : "1"));

const fieldOf = (reply: string, name: string) => new RegExp(`"${name}":"([^"]+)"`).exec(reply)?.[1];

/** A second agent, and a manager who decides its reviews. */
async function openBulkyAgent(stage: Stage) {
  const { install, server } = stage;
  const sender = (credential: string) => (method: string, path: string, body?: string) =>
    textOf(fetch(`${server.url}/api/v1${path}`, { method, body, headers: { authorization: `Bearer ${credential}` } }));
  const user = await install.addUser("manager");
  const [agent, manager] = [sender((await install.addAgent()).key), sender(await install.addToken(user.email))];
  const browse = await signIn(server.url, user);
  await agent("PUT", "/tools", JSON.stringify({ tools: [TOOL] }));

  let waits: Wait[] = [];
  async function step(name: string, work: Promise<string>): Promise<string> {
    waits.push(await longestWait(stage, name, work));
    return work;
  }

  /** Takes a payload from its post to its outcome. With `value`, the decision is an edit of it, and the result is it. */
  async function cycle(payload: string, value?: string): Promise<Wait[]> {
    waits = [];
    const posted = await step("post", agent("POST", "/reviews", payload));
    const path = `/reviews/${fieldOf(posted, "id")}`;
    const isCall = payload.includes('"pending_action"');
    const decision = value
      ? `{"type":"edit","version":1,"confirm":true,"arguments":{"mode":"merge","data":${changed(value)}}}`
      : JSON.stringify({ type: isCall ? "approve" : "reject", version: 1, note: "Sample note" });
    await step("read", manager("GET", path));
    await step("decision", manager("POST", `${path}/decision`, decision));
    await step("page", textOf(browse(path)));
    for (const part of ["state", "body", "surroundings"]) await step(part, textOf(browse(`/api/ui${path}/${part}`)));
    const attempt = `"attempt_id":"${randomUUID()}"`;
    const claim = `{${attempt},"resume_token":"${fieldOf(posted, "resume_token")}"}`;
    await step("resume", agent("POST", `${path}/resume`, claim));
    const outcome = `{${attempt},"status":"succeeded","result":${value ?? 1}}`;
    if (isCall) await step("outcome", agent("POST", `${path}/outcome`, outcome));
    return waits;
  }

  async function register(registry: string): Promise<Wait[]> {
    waits = [];
    await step("register", agent("POST", "/tools", registry));
    await step("list", agent("GET", "/tools"));
    return waits;
  }
  return { cycle, register };
}

function figureOf(shape: string, waits: Wait[]): Figure {
  const worst = waits.reduce((a, b) => (b.ms > a.ms ? b : a));
  const computing = waits.map(({ step, cpuMs }) => `${step} ${round(cpuMs)}`).join(", ");
  return {
    measure: `Another agent's longest wait beside a body at the limits: ${shape}`,
    result: `${round(worst.ms)} ms, at the ${worst.step}. Processor time in ms: ${computing}`,
    goal: "Under 1 second",
    met: worst.ms < GOAL_MS,
  };
}

/** `STALL_SHAPES`, a regular expression, chooses some of the shapes by name. */
export async function* measureStall(): AsyncIterable<Figure> {
  const chosen = (shapes: Record<string, () => string>) =>
    Object.entries(shapes).filter(([name]) => new RegExp(process.env.STALL_SHAPES ?? "").test(name));
  const stage = await openStage({ rules: RULES });
  try {
    const { cycle, register } = await openBulkyAgent(stage);
    const callWith = (value: string) => `{"pending_action":{"tool":"${TOOL.name}","arguments":{"data":${value}}}}`;
    // The first use of a page loads its code.
    await cycle(callWith("[]"), "[]");
    for (const [name, shape] of chosen(VALUE_SHAPES)) {
      const value = shape();
      yield figureOf(name, await cycle(callWith(value), value));
    }
    for (const [name, shape] of chosen(PAYLOAD_SHAPES)) yield figureOf(name, await cycle(shape()));
    for (const [name, shape] of chosen(REGISTRY_SHAPES)) yield figureOf(name, await register(shape()));
  } finally {
    await stage.close();
  }
}
