import { copyArguments, InexactEdit, inProposedTypes } from "./arguments.js";
import { type Claimant, newClaimant } from "./claim.js";
import { defaultClient, type Holdshort, type PostOptions } from "./client.js";
import { messageOf, NotRunError } from "./errors.js";
import { isRecord, stringifyExact } from "./json.js";
import { MAX_RESULT_LENGTH, outcomeOf, unrecorded, unrecordedTools } from "./outcome.js";
import { type MadePreview, postWithPreview } from "./preview.js";
import type { ToolDescription } from "./registry.js";
import type { Attempt, Continuation, Envelope, Outcome, Review } from "./types.js";
import { alreadyResumed, declined, failedClosed, isEdited, stillPending } from "./verdict.js";

export type Preconditions = Record<string, string> | undefined;

export interface Tool<Args, Result> extends ToolDescription {
  /** `decided` has the arguments as JSON text too, and the message for the model. */
  run(args: Args, decided: Continuation): Result | Promise<Result>;
  /** Which results to report as failures. A thrown error always is one. */
  isFailure?(result: Result): boolean;
  /** Versions of what the call relies on. If one has changed since the approval, a person is asked again. */
  preconditions?(args: Args): Preconditions | Promise<Preconditions>;
  /** Shows the person what the call would do. If it fails, the call is posted with a `preview_error` instead. */
  preview?(args: Args): MadePreview | Promise<MadePreview>;
  /** `false` keeps the result and any error's text out of Holdshort, which learns only whether the call succeeded. */
  recordResult?: boolean;
  /** Whether `run` reads the `plan` or the `prompt` of its second argument. If left out, a `run` with one parameter does not. */
  needsPlan?: boolean;
}

export interface CallOptions extends Omit<PostOptions, "claimant"> {
  /** What the operator should know, such as `session_id`, `pause_reason` and `messages`. */
  context?: Envelope;
  /** Gives up with the reason `pending` after this long, and leaves the review open. */
  waitMs?: number;
}

export interface Guarded<Args, Result> {
  /** Waits for the decision, and runs the tool if it is approved. Otherwise throws a `NotRunError`. */
  (args: Args, options?: CallOptions): Promise<Result>;
  /** The same, but says what happened in place of throwing. Only the tool's own error and an abort are thrown. */
  attempt(args: Args, options?: CallOptions): Promise<Attempt<Result>>;
  /** Posts the call and returns at once. Keep the review's id. */
  suspend(args: Args, options?: Omit<CallOptions, "waitMs">): Promise<Review>;
  /** Goes on from `suspend`, in any process. */
  resume(id: string, options?: Pick<CallOptions, "waitMs" | "signal">): Promise<Attempt<Result>>;
}

const OPTIONS = ["context", "idempotencyKey", "signal", "keepOpen", "waitMs"];

/** A second argument that was meant for the tool, such as `{ dryRun: true }`, must not be dropped in silence. */
function requireKnown(options: CallOptions): void {
  const stray = isRecord(options) ? Object.keys(options).find((name) => !OPTIONS.includes(name)) : String(options);
  if (stray !== undefined) {
    throw new TypeError(`A guarded tool takes its arguments as one object, and ${stray} is no option of the call.`);
  }
  if (options.context?.preconditions) {
    throw new TypeError("Give preconditions as a function on the tool, so that they can be read again at the claim.");
  }
}

/** A step that has finished before gives its recorded result, so a replayed run goes on as the first one did. */
function replayOf<Result>(tool: string, review: Review): Attempt<Result> {
  const { outcome, decision } = review;
  const wasRun = decision?.type === "approve" || decision?.type === "edit";
  if (!wasRun) {
    const said = [decision?.option, decision?.answer, decision?.note, decision?.context].filter(Boolean).join("\n");
    return { ran: false, reason: "answered", review, message: `${tool} did not run. The answer to it was: ${said}` };
  }
  if (outcome?.status !== "succeeded" || outcome.error !== null) return alreadyResumed(tool, review);
  const edited = isEdited(review);
  const withArguments = edited
    ? `, with arguments that a person edited: ${stringifyExact(review.tool_call?.arguments)}`
    : "";
  const message = `${tool} ran earlier${withArguments}. This is its result, and it did not run again.`;
  return { ran: true, replayed: true, edited, result: outcome.result as Result, message, review };
}

/** Puts a tool behind review. Whatever goes wrong, it runs only on an approval, and only once for each. */
export function guard<Args extends object, Result>(
  given: Tool<Args, Result> | ((args: Args) => Result | Promise<Result>),
  holdshort?: Holdshort,
): Guarded<Args, Result> {
  const tool: Tool<Args, Result> =
    typeof given === "function" ? { name: given.name, run: (args) => given(args) } : given;
  if (!tool.name) throw new TypeError("A guarded tool needs a name. Pass a named function, or { name, run }.");
  if (/Generator/.test((typeof given === "function" ? given : tool.run).constructor.name)) {
    throw new TypeError("A generator does its work after it returns. Guard a function that consumes it.");
  }
  if (tool.recordResult === false) unrecordedTools.add(tool.name);
  holdshort?.register(tool);
  const client = () => holdshort ?? defaultClient();

  async function post(args: Args, given: CallOptions = {}, claimant?: Claimant): Promise<Review> {
    requireKnown(given);
    const { context, ...options } = given;
    const proposed = copyArguments(args);
    const preconditions = await tool.preconditions?.(copyArguments(proposed));
    const send = (more?: Envelope) =>
      client().checkpoint(tool, proposed, { ...context, ...more, preconditions }, { ...options, claimant });
    if (!tool.preview || context?.preview) return send();
    const { session_id, checkpoint_id } = context ?? {};
    const key = options.idempotencyKey || (session_id && checkpoint_id && [session_id, checkpoint_id]);
    const step = key && [key, tool.name];
    return postWithPreview(
      client(),
      { make: tool.preview.bind(tool), args: proposed, step, signal: options.signal },
      send,
    );
  }

  async function run(decided: Continuation, proposed: Args | undefined): Promise<Attempt<Result>> {
    const { message, review } = decided;
    // The tool has run by now, and its result matters more than the report. Without one the outcome shows as unknown.
    const report = (outcome: Outcome) => decided.report(outcome).catch(() => {});
    const reportRun = (outcome: Outcome) => report(tool.recordResult === false ? unrecorded(outcome) : outcome);
    let args: Args;
    try {
      args = inProposedTypes(decided.tool_call?.arguments, proposed) as Args;
    } catch (error) {
      const refusal = `${tool.name} did not run. ${messageOf(error)}`;
      await report({ status: "failed", error: refusal });
      return { ran: false, reason: "refused", review, message: `${message}\n\n${refusal}` };
    }
    let result: Result;
    try {
      result = await tool.run(args, decided);
    } catch (error) {
      await reportRun({ status: "failed", error: messageOf(error).slice(0, MAX_RESULT_LENGTH) });
      throw error;
    }
    // A result that the test cannot even read is not the one that was expected.
    const failed = await Promise.resolve(result)
      .then(() => tool.isFailure?.(result))
      .catch(() => true);
    await reportRun(outcomeOf(failed ? "failed" : "succeeded", result));
    return { ran: true, replayed: false, edited: isEdited(review), result, message, review };
  }

  async function settle(
    open: (claimant: Claimant) => Promise<Review>,
    { waitMs, signal, keepOpen }: CallOptions,
    proposed?: Args,
  ): Promise<Attempt<Result>> {
    const claimant = newClaimant(!(tool.needsPlan ?? tool.run.length !== 1));
    let review: Review | null = null;
    let decided: Continuation | null;
    try {
      review = await open(claimant);
      const { id, tool_call, status } = review;
      if (tool_call?.name !== tool.name) {
        return {
          ran: false,
          reason: "refused",
          review,
          message: `Review #${review.number} is not a call to ${tool.name}.`,
        };
      }
      if (status === "finished") return replayOf(tool.name, review);
      // An edit may point the call at something else, so the versions are those of what would run.
      const versions = async () => {
        const current = (await client().review(id, signal)).tool_call?.arguments;
        try {
          return await tool.preconditions?.(inProposedTypes(current, proposed) as Args);
        } catch (error) {
          // Such a call never runs, and is claimed only to report that.
          if (error instanceof InexactEdit) return tool.preconditions?.(copyArguments(proposed as Args));
          throw error;
        }
      };
      const facts = async () => ({
        tool_version: tool.version,
        preconditions: tool.preconditions && (await versions()),
      });
      decided = await client().resume(review, { waitMs, signal, keepOpen, facts, claimant });
    } catch (error) {
      return failedClosed(tool.name, error, review);
    }
    if (!decided) return stillPending(tool.name, review);
    if (decided.action === "run" && decided.tool_call?.name === tool.name) return run(decided, proposed);
    return declined(decided);
  }

  async function attempt(args: Args, options: CallOptions = {}): Promise<Attempt<Result>> {
    const proposed = copyArguments(args);
    return settle((claimant) => post(proposed, options, claimant), options, proposed);
  }

  const suspend = (args: Args, options?: CallOptions) => post(args, options);
  const resume = (id: string, options: CallOptions = {}) => settle(() => client().review(id, options.signal), options);

  async function call(args: Args, options?: CallOptions): Promise<Result> {
    const settled = await attempt(args, options);
    if (settled.ran) return settled.result;
    throw new NotRunError(settled);
  }

  return Object.assign(call, { attempt, suspend, resume });
}
