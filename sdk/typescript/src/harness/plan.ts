import { isDeepStrictEqual } from "node:util";
import { isRecord, parseExact } from "../json.js";
import type { Continuation, Plan } from "../types.js";

/** The model's plan could not be read, or holds another call than the approved one. */
export class PlanRefusedError extends Error {
  override readonly name = "PlanRefusedError";

  constructor(
    message: string,
    readonly reply: string,
  ) {
    super(message);
  }
}

function readPlan(reply: string): Record<string, unknown> {
  try {
    const plan = parseExact(reply.slice(reply.indexOf("{"), reply.lastIndexOf("}") + 1));
    if (isRecord(plan) && typeof plan.resume_action === "string") return plan;
  } catch {
    // Refused below.
  }
  throw new PlanRefusedError("The model's reply is not a plan.", reply);
}

/** The approved arguments as the model read them, with their secrets masked. No data in a prompt holds a `<`. */
function argumentsIn(prompt: string): unknown {
  const [, block] = /^<approved_call>\n(.*)\n<\/approved_call>$/ms.exec(prompt) ?? [];
  const call = block && parseExact(block);
  return isRecord(call) ? call.arguments : undefined;
}

/** Runs the resume prompt on the agent's own model. The model words the next step, and cannot change what may run. */
export async function planResume(decided: Continuation, model: (prompt: string) => Promise<string>): Promise<Plan> {
  const reply = await model(decided.prompt);
  const plan = readPlan(reply);
  const call = isRecord(plan.tool_call) ? plan.tool_call : { name: plan.tool_call };
  const approved = decided.tool_call;
  const agrees = approved
    ? call.name === approved.name &&
      [approved.arguments, argumentsIn(decided.prompt)].some(
        (known) => known && isDeepStrictEqual(call.arguments, known),
      )
    : !call.name;
  if (!agrees) throw new PlanRefusedError("The model's plan differs from the call that was approved.", reply);
  const { acknowledgment, resume_action, new_escalation_needed, escalation_reason } = plan;
  return {
    ...decided.plan,
    resume_action: String(resume_action),
    ...(typeof acknowledgment === "string" && { acknowledgment }),
    ...(new_escalation_needed === true && {
      new_escalation_needed,
      escalation_reason: String(escalation_reason ?? ""),
    }),
  };
}
