import { agents, users } from "@/db/schema";
import { addAgent } from "@/lib/agents/add-agent";
import type { Role } from "@/lib/base/actors";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { createReview } from "@/lib/reviews/post/create";
import { found } from "@/lib/reviews/store/read-review";
import { addSampleUsers } from "@/server/demo/cast";
import type { Past } from "@/server/demo/past/types";
import { SAMPLE_POLICY } from "@/server/demo/policy";
import { ROUTINES } from "@/server/demo/routines";

/** 10,000 reviews fill the default period of the insights, and a million are eight years. */
export const PER_DAY = 325;
export const BACKLOG = 200;

/** Begins each invoice, ticket, session and task number of the sample day. A copy has its day's number there. */
export const SERIAL = "9000000";
const FIRST = Number(`${SERIAL}00000`);

const [MINUTE, HOUR] = [60_000, 3_600_000];
const PEOPLE: Role[] = ["operator", "manager", "admin"];

/** Each routine, as often as it comes up in the demo. */
const TURNS = ROUTINES.flatMap((routine) =>
  Array.from({ length: Math.ceil(routine.perDay(30, false)) }, () => routine),
);

function sceneOf(index: number, at: Date) {
  const { agent, scene } = found(TURNS.slice((index * 7) % TURNS.length));
  return { agent, ...scene(FIRST + index, at) };
}

/** The demo's agents, users and policy, unless the install has them. */
export async function addCast(): Promise<void> {
  const known = await runtime().db.select({ email: users.email }).from(users);
  if (known.some(({ email }) => email === "operator@example.com")) return;
  await addSampleUsers();
  for (const name of new Set(ROUTINES.map(({ agent }) => agent))) await addAgent(COMMAND_LINE, name);
  await applyPolicy(COMMAND_LINE, SAMPLE_POLICY);
}

/** 24 hours of the demo's routines. All of it is over by `now`. */
export function planDay(now: Date): Past {
  const past: Past = { scenes: [], tasks: [] };
  for (let index = 0; index < PER_DAY; index++) {
    const at = Math.round(now.getTime() - 29 * HOUR + (index * 24 * HOUR) / PER_DAY);
    const seenAt = at + (index % 19 === 0 ? 3 * HOUR : (1 + ((index * 11) % 40)) * MINUTE);
    const { task, decision = { type: "approve" }, outcome = "succeeded", ...scene } = sceneOf(index, new Date(at));
    const people = [...PEOPLE.slice(index % 3), ...PEOPLE];
    past.scenes.push({ ...scene, at, seenAt, people: [...new Set(people)], decision, outcome });
    if (task && !past.tasks.some(({ taskId }) => taskId === task.taskId))
      past.tasks.push({ agent: scene.agent, ...task, at: seenAt + 5 * MINUTE });
  }
  return past;
}

/** Posts until BACKLOG reviews are pending. The policy allows a few on the way. */
export async function postBacklog(): Promise<void> {
  const known = await runtime().db.select({ id: agents.id, name: agents.name }).from(agents);
  for (let index = PER_DAY, pending = 0; pending < BACKLOG; index++) {
    const { agent, payload } = sceneOf(index, new Date());
    const caller = { type: "agent" as const, ...found(known.filter(({ name }) => name === agent)) };
    const { review } = await createReview(caller, Buffer.from(JSON.stringify({ ...payload, timeout_threshold: "7d" })));
    if (review.status === "pending") pending++;
  }
}
