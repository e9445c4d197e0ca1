import { setTimeout as sleep } from "node:timers/promises";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import type { Cast } from "./cast";
import type { Post, Reply } from "./client";
import { type Cycle, type Decision, GRANTED_CALLS, type Run, SCENARIOS, type Scenario } from "./history";
import { pick, type Random } from "./random";

/** Values that a careless reader or store would alter. */
const AWKWARD = ["9007199254740993", "10.10", "-0", "1E+2", '"a\\u0000b"', '"\\ud83d"', '"שלום 😀"', '{"10":1,"2":[]}'];
const TOOLS: Partial<Record<Scenario, string>> = {
  "allowed by a rule": "read_balance",
  "denied by a rule": "close_account",
  "under a limit": "small_refund",
  "under a grant": "run_tests",
};
const BATCH = 100;

/** No two are alike, so a call that was released for another review shows too. */
const argumentsFor = (label: string, value: string) => `{"reference":"${label}","value":${value}}`;

export function newCycle(number: number, random: Random): Cycle {
  const key = `cycle-${number}`;
  const scenario = SCENARIOS[number] ?? pick(random, SCENARIOS);
  // No rule allows a number that a double would round.
  const value = pick(random, scenario === "allowed by a rule" ? AWKWARD.slice(1) : AWKWARD);
  const batch = Math.floor(number / BATCH);
  const isBatched = scenario === "under a limit" || scenario === "under a grant";
  const call = {
    tool: TOOLS[scenario] ?? "send_payment",
    arguments: argumentsFor(key, isBatched ? String(batch) : value),
  };
  return {
    key,
    scenario,
    call,
    batch,
    postedAt: performance.now(),
    decisions: [],
    runs: [],
    aborted: false,
    surprises: [],
  };
}

/** Cut from the reply's text, so that nothing here can round or reorder them. */
function argumentsIn(text: string, ...within: string[]): string {
  const root = parseTree(text);
  const node = root && findNodeAtLocation(root, [...within, "tool_call", "arguments"]);
  return node ? text.slice(node.offset, node.offset + node.length) : "";
}

function expect(step: string, reply: Reply, ...allowed: (number | string)[]): Reply {
  if (allowed.includes(reply.code ?? reply.status)) return reply;
  throw new Error(`${step} got ${reply.status} ${reply.text.slice(0, 300)}`);
}

/** Plays the agents and the people of one review, and writes what they are told into `cycle`. */
export async function playCycle(cycle: Cycle, cast: Cast, post: Post, random: Random): Promise<void> {
  const { key, scenario, call } = cycle;
  const isGrantable = scenario === "under a grant";
  const agentKey = pick(random, cast.agentKeys.slice(0, isGrantable || scenario === "under a limit" ? 1 : undefined));
  const session = isGrantable ? `"session_id":"run-${cycle.batch}",` : "";
  const expires = scenario === "expiry" || scenario === "decision at the deadline";
  const deadline = expires ? '"timeout_threshold":1,' : "";
  const action = `{"tool":"${call.tool}","arguments":${call.arguments}}`;
  const payload = `{"correlation_id":"${key}",${deadline}${session}"pending_action":${action}}`;
  // Half of the posts claim what the policy allows, as the clients' do. A revoke would reopen a granted call that is not claimed.
  const path = random() < 0.5 || isGrantable ? `/reviews?attempt_id=${key}-attempt-a` : "/reviews";
  const created = await post(agentKey, path, payload, { "idempotency-key": key });
  const { id, version, resume_token, continuation, decision } = JSON.parse(expect("the post", created, 200, 201).text);
  cycle.reviewId = id;
  cycle.passedBy = decision?.grant?.id;

  async function decide(type: Decision["type"], afterMs: number, operator = pick(random, cast.operators)) {
    const decided = type === "edit" ? argumentsFor(`${key} edited`, pick(random, AWKWARD)) : call.arguments;
    await sleep(afterMs);
    const sentAt = performance.now();
    const decision: Decision = { type, by: operator.email, arguments: decided, sentAt, answer: "none" };
    cycle.decisions.push(decision);
    const grant = isGrantable ? `,"grant":{"for":"1h","calls":${GRANTED_CALLS},"vary":["/reference"]}` : "";
    const body = `{"type":"${type}","version":${version}${grant}${type === "edit" ? `,"arguments":${decided}` : ""}}`;
    const reply = await post(operator.token, `/reviews/${id}/decision`, body);
    const mayLose = expires || scenario === "competing decisions";
    decision.answer = reply.status === 200 ? "accepted" : "refused";
    expect(`the ${type}`, reply, 200, ...(mayLose ? ["already_decided", "version_conflict"] : []));
    if (!isGrantable) return;
    cycle.gave = { id: JSON.parse(reply.text).decision.granted.id };
    if (random() < 0.5) return;
    await sleep(random() * 200);
    expect("the revoke", await post(operator.token, `/grants/${cycle.gave.id}/revoke`, "{}"), 200);
    cycle.gave.revokedAt = performance.now();
  }

  async function resume(attemptId: string) {
    const body = JSON.stringify({ resume_token, attempt_id: attemptId });
    const ask = () => post(agentKey, `/reviews/${id}/resume?wait=55`, body);
    let reply = await ask();
    // Nothing is left pending for two whole waits.
    if (reply.status === 202) reply = await ask();
    expect("the resume", reply, 200, ...(scenario === "competing resumes" ? ["already_resumed"] : []));
    if (reply.status === 200) await obey(attemptId, JSON.parse(reply.text), argumentsIn(reply.text));
  }

  async function obey(attemptId: string, told: { action: string; tool_call: { name: string } }, args: string) {
    if (told.action === "abort") {
      cycle.aborted = true;
      return;
    }
    const tool = told.tool_call.name;
    const run: Run = { attemptId, tool, arguments: args, at: performance.now() };
    cycle.runs.push(run);
    const status = random() < 0.9 ? "succeeded" : "failed";
    const report = JSON.stringify({ attempt_id: attemptId, status });
    expect("the outcome", await post(agentKey, `/reviews/${id}/outcome`, report), 200);
    run.outcome = status;
  }

  const soon = () => random() * 100;
  const people: Record<Scenario, () => Promise<void>[]> = {
    approve: () => [decide("approve", soon())],
    edit: () => [decide("edit", soon())],
    reject: () => [decide("reject", soon())],
    "long wait": () => [decide("approve", 2000 + random() * 3000)],
    "competing resumes": () => [decide("approve", soon())],
    "competing decisions": () =>
      (["approve", "edit", "reject"] as const).map((type, index) => decide(type, random() * 5, cast.operators[index])),
    "decision at the deadline": () => [decide("approve", 500 + random() * 700)],
    expiry: () => [],
    "allowed by a rule": () => [],
    "denied by a rule": () => [],
    "under a limit": () => [],
    "under a grant": () => (cycle.passedBy ? [] : [decide("approve", soon())]),
  };
  const attempts = scenario === "competing resumes" ? ["a", "b", "c"] : ["a"];
  const agents = continuation
    ? [obey(`${key}-attempt-a`, continuation, argumentsIn(created.text, "continuation"))]
    : attempts.map((name) => resume(`${key}-attempt-${name}`));
  const parts = [...people[scenario](), ...agents];
  for (const part of await Promise.allSettled(parts))
    if (part.status === "rejected") cycle.surprises.push(String(part.reason.message));
}
