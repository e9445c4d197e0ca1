import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { parseStored } from "@/lib/base/json/parse";
import { toPlain } from "@/lib/base/json/value";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { truncate } from "@/lib/base/text";
import { FOR_DECIDER } from "@/lib/masking/for-decider";
import { maskSchema } from "@/lib/masking/mask-schema";
import { currentPolicy } from "@/lib/policy/current";
import { tryCall } from "@/lib/policy/tests";
import type { PolicyTest } from "@/lib/policy/types";
import { parseObject, proposalOf } from "@/lib/reviews/core/arguments";
import { refuseIfPurged } from "@/lib/reviews/core/purged";
import { registeredTool } from "@/lib/reviews/core/reroute";
import { loadReview } from "@/lib/reviews/store/read-review";
import { shownPayload } from "@/lib/reviews/store/secrets";

const MAX_LENGTH = 20_000;

/**
 * A review's proposal as a test, with its secrets masked. It expects what the policy in force does with that call, unless
 * that is to allow a call which a person did not approve as it was.
 */
export async function reviewAsTest(admin: Actor, id: string): Promise<PolicyTest> {
  authorize(admin, "install.configure");
  const { db } = runtime();
  const { row, payload } = await loadReview(db, admin, id);
  refuseIfPurged(row);
  if (row.tool === null) throw new Refusal("invalid_request", "Only a tool call can become a test.");
  const args = toPlain(proposalOf(parseObject(shownPayload(payload)))) as Record<string, unknown>;
  if (JSON.stringify(args).length > MAX_LENGTH)
    throw new Refusal("too_large", "This call is too long to keep in a policy.");

  const [policy, tool] = [await currentPolicy(db), await registeredTool(db, row)];
  const schema =
    tool?.inputSchema && maskSchema(parseStored(tool.inputSchema), FOR_DECIDER, { isRegistered: true }).value;
  const call: PolicyTest["call"] = {
    agent: row.agent,
    tool: row.tool,
    args,
    ...(row.asked.risk && row.asked.risk !== "medium" && { risk: row.asked.risk }),
    ...(tool?.readOnlyHint && { read_only_hint: true }),
    ...(policy.readsTime && { at: row.createdAt.toISOString() }),
  };
  const withSchema = schema ? { ...call, input_schema: toPlain(schema) as Record<string, unknown> } : call;
  const [bare, { got }] = [await tryCall(policy, call), await tryCall(policy, withSchema)];
  const isOverruled =
    got.effect === "allow" && row.decision?.by.type === "user" && row.decisionType !== "approve" && !row.routing.limits;
  const { effect, queue, approvals } = got;
  return {
    name: truncate(`#${row.number} ${row.title}`, 120),
    // A schema is long, so it comes along only where it makes a difference.
    call: JSON.stringify(bare.got) === JSON.stringify(got) ? call : withSchema,
    expect: isOverruled ? { effect: "review" } : effect === "review" ? { effect, queue, approvals } : { effect },
  };
}
