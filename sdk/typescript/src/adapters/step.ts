import { createHash } from "node:crypto";
import { inspect } from "node:util";
import { copyArguments } from "../arguments.js";
import type { Holdshort } from "../client.js";
import { messageOf } from "../errors.js";
import { guard } from "../guard.js";
import { stringifyExact } from "../json.js";
import type { ToolDescription } from "../registry.js";
import type { Attempt, Continuation, Envelope } from "../types.js";
import { isEdited } from "../verdict.js";
import { lossIn, type Parser } from "./parsing.js";
import { overrulingPatterns } from "./schema.js";
import { forOperator } from "./transcript.js";

// What the adapters share: how a call is keyed, and what the model is told about it.

export interface ReviewOptions<Runtime> {
  /** The client that the environment describes, if left out. */
  holdshort?: Holdshort;
  /** More for the operator, such as `pause_reason`, `risk_level` or `timeout_threshold`. */
  context?: Envelope | ((call: { tool: string; args: object }, runtime: Runtime) => Envelope);
}

export interface RunOptions<Runtime> extends ReviewOptions<Runtime> {
  /** Names the run: the same when it is restarted or replayed, and different for every other run. */
  runId: string | ((runtime: Runtime) => string);
}

/** One call, as a framework hands it over. */
export interface Step<Runtime, Result> {
  tool: ToolDescription;
  /** As the model wrote them, before defaults and transforms, so that they fit the JSON Schema. */
  args: object;
  parse: Parser;
  /** Whether `parse` checks the arguments. If not, the JSON Schema is the only check. */
  hasValidator: boolean;
  /** `args` have been through `parse` already, so only an edit will go through it. */
  isParsed?: boolean;
  callId: string | undefined;
  runId: string | undefined;
  /** JSON that tells this model turn from the run's others, and that a replay does not change. */
  turn: unknown;
  messages?: readonly unknown[];
  runtime: Runtime;
  signal?: AbortSignal;
  waitMs?: number;
  /** `decided` has not met the tool's own parser yet. The framework's own copy may have changed during the wait. */
  run(decided: object, edited: boolean): Promise<Result>;
  isFailure?(result: Result): boolean;
}

const digest = (value: unknown) => createHash("sha256").update(stringifyExact(value)).digest("hex");

export const cannotReview = (tool: string, why: string) =>
  new TypeError(`${tool} cannot be put behind review, since ${why}. Leave it out of withReview().`);

export function runIdOf<Runtime>({ runId }: RunOptions<Runtime>, runtime: Runtime): string {
  const id = typeof runId === "function" ? runId(runtime) : runId;
  if (typeof id === "string" && id) return id;
  throw new TypeError("withReview() needs a runId, to tell a replay of this run from another run.");
}

/** An MCP server reports a tool's failure in its result. */
export const isMcpError = (result: unknown): boolean => Object(result).isError === true;

/** Arguments that the tool's own parser refuses, or loses part of. */
export class UnfitArguments extends Error {}

async function requireFit(args: object, { tool, parse }: Pick<Step<never, unknown>, "tool" | "parse">): Promise<void> {
  const loss = await lossIn(args, parse).catch(
    (error: unknown) => `Its schema refused the arguments. ${messageOf(error)}`,
  );
  if (loss) throw new UnfitArguments(`${tool.name} did not run. ${loss}`);
}

export async function attemptStep<Runtime, Result>(
  step: Step<Runtime, Result>,
  { holdshort, context }: ReviewOptions<Runtime>,
): Promise<Attempt<Result>> {
  const { tool, signal, waitMs } = step;
  const args = copyArguments(step.args);
  try {
    if (!step.isParsed) await requireFit(args, step);
  } catch (error) {
    return { ran: false, reason: "refused", review: null, message: messageOf(error) };
  }

  async function run(decided: object, { review, message }: Continuation): Promise<Result> {
    if (!isEdited(review)) return step.run(decided, false);
    try {
      await requireFit(decided, step);
      return await step.run(decided, true);
    } catch (cause) {
      // Without the edit, the model would blame the error on the arguments that it wrote.
      throw new Error(`${message}\n\nThe edited call failed: ${messageOf(cause)}`, { cause });
    }
  }

  const group_id = digest([step.runId, step.turn]);
  const call = { tool: tool.name, args: copyArguments(args) };
  const options = {
    signal,
    waitMs,
    idempotencyKey: digest([group_id, step.callId, tool.name, args]),
    context: {
      session_id: step.runId,
      group_id,
      messages: step.messages && forOperator(step.messages),
      ...(typeof context === "function" ? context(call, step.runtime) : context),
    },
  };
  const post = (described: ToolDescription) =>
    guard({ ...described, isFailure: step.isFailure, run }, holdshort).attempt(args, options);
  const attempt = await (step.hasValidator ? overrulingPatterns(tool, post) : post(tool));
  if (!attempt.ran || !attempt.replayed) return attempt;
  // A large number comes back as a bigint, which the frameworks cannot send to a model.
  return { ...attempt, result: JSON.parse(stringifyExact(attempt.result)) };
}

/** What the model must be told. Nothing after a plain approval, so the tool's result goes back untouched. */
export function noticeOf(attempt: Attempt<unknown>): string | undefined {
  if (!attempt.ran) return attempt.message;
  const { note, context } = attempt.review.decision ?? {};
  const isByPerson = attempt.review.decision?.by.type === "user";
  const said = isByPerson ? [note, context].filter(Boolean) : [];
  if (attempt.replayed) return [attempt.message, ...said].join("\n");
  return attempt.edited || said.length > 0 ? attempt.message : undefined;
}

/** Never throws, since the tool has run by now. */
function textOf(result: unknown): string {
  try {
    return typeof result === "string" ? result : stringifyExact(result);
  } catch {
    return inspect(result, { depth: null });
  }
}

export const withNotice = (notice: string, result: unknown): string => `${notice}\n\nResult: ${textOf(result)}`;
