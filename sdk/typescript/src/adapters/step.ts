import { createHash } from "node:crypto";
import { inspect } from "node:util";
import { copyArguments } from "../arguments.js";
import type { Holdshort } from "../client.js";
import { messageOf } from "../errors.js";
import { guard, type Preconditions } from "../guard.js";
import { stringifyExact } from "../json.js";
import { unrecordedTools } from "../outcome.js";
import type { MadePreview } from "../preview.js";
import type { ToolDescription } from "../registry.js";
import type { Attempt, Continuation, Envelope } from "../types.js";
import { isEdited } from "../verdict.js";
import { overrulingSchema } from "./disputes.js";
import { lossIn, type Parser } from "./parsing.js";
import { forOperator } from "./transcript.js";

// What the adapters share: how a call is keyed, and what the model is told about it.

type PerCall<Runtime, Value> = (call: { tool: string; args: object }, runtime: Runtime) => Value | Promise<Value>;

export interface ReviewOptions<Runtime> {
  /** The client that the environment describes, if left out. */
  holdshort?: Holdshort;
  /** More for the operator, such as `pause_reason`, `risk_level` or `timeout_threshold`. */
  context?: Envelope | PerCall<Runtime, Envelope>;
  /** Versions of what a call relies on. If one has changed since the approval, a person is asked again. */
  preconditions?: PerCall<Runtime, Preconditions>;
  /** Shows the person what a call would do. If it fails, the call is posted with a `preview_error` instead. */
  preview?: PerCall<Runtime, MadePreview>;
  /** `false` keeps these tools' results and errors out of Holdshort, which learns only whether a call succeeded. */
  recordResult?: boolean;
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
  /** Payload fields of the adapter's own, which the caller's `context` cannot replace. */
  fields?: Envelope;
  /** `decided` has not met the tool's own parser yet. The framework's own copy may have changed during the wait. */
  run(decided: object, edited: boolean): Promise<Result>;
  isFailure?(result: Result): boolean;
}

export const digest = (value: unknown) => createHash("sha256").update(stringifyExact(value)).digest("hex");

export const cannotReview = (tool: string, why: string) =>
  new TypeError(`${tool} cannot be put behind review, since ${why}. Leave it out of withReview().`);

/** Called as a tool is wrapped, since a conversation can hold its result from a call in another process. */
export function announce(tool: string, { recordResult }: Pick<ReviewOptions<never>, "recordResult">): void {
  if (recordResult === false) unrecordedTools.add(tool);
}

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

/** What it takes to run a call that has been posted. */
type Runnable<Runtime, Result> = Pick<Step<Runtime, Result>, "tool" | "parse" | "runtime" | "run" | "isFailure">;

/** It is made once, though a dispute over the schema posts the call several times. */
function previewOf<Runtime>({ tool, runtime }: Step<Runtime, unknown>, { preview }: ReviewOptions<Runtime>) {
  if (!preview) return undefined;
  const make = async (args: object) => preview({ tool: tool.name, args }, runtime);
  let made: Promise<MadePreview> | undefined;
  return (args: object) => (made ??= make(args));
}

function guarded<Runtime, Result>(
  step: Runnable<Runtime, Result>,
  options: ReviewOptions<Runtime>,
  preview?: (args: object) => Promise<MadePreview>,
) {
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
  const { tool, runtime, isFailure } = step;
  const { holdshort, preconditions: read, recordResult } = options;
  const preconditions = read && ((args: object) => read({ tool: tool.name, args }, runtime));
  return guard({ ...tool, isFailure, run, preconditions, preview, recordResult, needsPlan: false }, holdshort);
}

/** A large number comes back from a replay as a bigint, which the frameworks cannot send to a model. */
const forModel = <Result>(attempt: Attempt<Result>): Attempt<Result> =>
  attempt.ran && attempt.replayed ? { ...attempt, result: JSON.parse(stringifyExact(attempt.result)) } : attempt;

export async function attemptStep<Runtime, Result>(
  step: Step<Runtime, Result>,
  options: ReviewOptions<Runtime>,
): Promise<Attempt<Result>> {
  const { tool, signal, waitMs } = step;
  const args = copyArguments(step.args);
  try {
    if (!step.isParsed) await requireFit(args, step);
  } catch (error) {
    return { ran: false, reason: "refused", review: null, message: messageOf(error) };
  }

  const group_id = digest([step.runId, step.turn]);
  const call = { tool: tool.name, args: copyArguments(args) };
  const context = {
    session_id: step.runId,
    group_id,
    messages: step.messages && forOperator(step.messages),
    ...(typeof options.context === "function" ? await options.context(call, step.runtime) : options.context),
    ...step.fields,
  };
  const idempotencyKey = digest([group_id, step.callId, tool.name, args]);
  const preview = previewOf(step, options);
  const post = (described: ToolDescription) =>
    guarded({ ...step, tool: described }, options, preview).attempt(args, { signal, waitMs, idempotencyKey, context });
  return forModel(await (step.hasValidator ? overrulingSchema({ ...step, args }, post) : post(tool)));
}

/** Goes on with a call that an earlier process posted, without waiting. */
export async function resumeStep<Runtime, Result>(
  reviewId: string,
  step: Runnable<Runtime, Result>,
  options: ReviewOptions<Runtime>,
): Promise<Attempt<Result>> {
  return forModel(await guarded(step, options).resume(reviewId, { waitMs: 0 }));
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
export function textOf(result: unknown): string {
  try {
    return typeof result === "string" ? result : stringifyExact(result);
  } catch {
    return inspect(result, { depth: null });
  }
}

export const withNotice = (notice: string, result: unknown): string => `${notice}\n\nResult: ${textOf(result)}`;
