import { APICallError } from "ai";
import type { CallResult, Issue } from "@/db/types";
import { describeDuration } from "@/lib/base/duration";
import type { ModelSettings } from "@/lib/base/settings";
import { truncate } from "@/lib/base/text";
import { maskText } from "@/lib/masking/mask";
import { withBackOff } from "./back-off";
import { seemsCut } from "./prompt-cut";
import { repairRequest } from "./repair";
import { outputLimit, type Reply, requestReply } from "./request";
import type { ModelTask } from "./task";
import { validateReply } from "./validate";

/** One attempt. Requests that are sent again after a 429 or a 5xx belong to it. */
export interface Call {
  attempt: number;
  result: CallResult;
  /** What the model wrote. */
  text: string;
  /** What is wrong with it, or why there is none. */
  errors: Issue[];
  /** The server seems to have read only a part of the prompt. */
  promptCut?: boolean;
  inputTokens: number;
  outputTokens: number;
  ms: number;
}

export interface Attempted<Output> {
  /** Null unless a reply passed validation. */
  output: Output | null;
  attempts: number;
  calls: Call[];
}

export interface AttemptOptions {
  /** Once it is aborted, the attempt rejects with its reason. */
  signal?: AbortSignal;
  /** Asked before each call, with the most tokens that it is expected to use. False ends the attempts. */
  mayCall?(tokens: number): Promise<boolean>;
  onCall?(call: Call): void | Promise<void>;
}

/** On the high side for prose and JSON. */
const estimateTokens = (text: string): number => Math.ceil(Buffer.byteLength(text) / 3);

function explain({ key }: ModelSettings, error: unknown): string {
  const status = APICallError.isInstance(error) && error.statusCode ? `HTTP ${error.statusCode}: ` : "";
  const message = error instanceof Error ? error.message : String(error);
  // Some servers quote the key that they refuse.
  return truncate(status + maskText(key ? message.replaceAll(key, "[key]") : message, []), 500);
}

/** Why asking again would only bring the same reply. */
function whyUseless(
  settings: ModelSettings,
  task: ModelTask<unknown>,
  { refused, cutOff, text }: Reply,
): string | null {
  if (refused) return explain(settings, `The provider refused to answer${text.trim() && `: ${text}`}`);
  const isStillReasoning = !text.trim() || (text.trimStart().startsWith("<think>") && !text.includes("</think>"));
  if (!cutOff || !isStillReasoning) return null;
  return `The model was still reasoning at its limit of ${outputLimit(settings, task)} tokens, or at the end of its context window. Lower HOLDSHORT_MODEL_EFFORT, or raise HOLDSHORT_MODEL_REASONING_TOKENS and the window`;
}

async function call<Output>(settings: ModelSettings, task: ModelTask<Output>, user: string, signal?: AbortSignal) {
  const inputTokens = estimateTokens(task.system + user);
  let timedOut = false;

  async function send() {
    const end = new AbortController();
    const abort = () => end.abort();
    const timer = setTimeout(() => {
      timedOut = true;
      abort();
    }, settings.timeLimitMs);
    signal?.addEventListener("abort", abort);
    try {
      signal?.throwIfAborted();
      return await requestReply(settings, task, user, end.signal);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  }
  const noReply = (result: CallResult, detail: string, inputTokens: number) => ({
    result,
    output: null,
    text: "",
    errors: [{ pointer: "", detail }],
    inputTokens,
    outputTokens: 0,
  });

  return withBackOff(send, signal).then(
    (reply) => {
      const used = {
        inputTokens: reply.inputTokens || inputTokens,
        outputTokens: reply.outputTokens || estimateTokens(reply.text),
      };
      const failure = whyUseless(settings, task, reply);
      if (failure) return { ...noReply("error", failure, 0), ...used };
      const { output, errors } = validateReply(task, reply, user !== task.user);
      const result: CallResult = errors.length ? "invalid" : "valid";
      const promptCut = settings.provider === "compatible" && seemsCut(task.system + user, reply.inputTokens);
      return { result, output, errors, text: reply.text, promptCut, ...used };
    },
    (error) => {
      signal?.throwIfAborted();
      // A request that was given up on may still be billed.
      if (timedOut) return noReply("timeout", `No reply within ${describeDuration(settings.timeLimitMs)}`, inputTokens);
      return noReply("error", explain(settings, error), 0);
    },
  );
}

/** Asks, validates, and asks once more with the errors if the reply will not do. With no reply there is no repair. */
export async function attemptTask<Output>(
  settings: ModelSettings,
  task: ModelTask<Output>,
  { signal, mayCall, onCall }: AttemptOptions = {},
): Promise<Attempted<Output>> {
  const calls: Call[] = [];
  let user = task.user;
  for (const attempt of [1, 2]) {
    if (mayCall && !(await mayCall(estimateTokens(task.system + user) + outputLimit(settings, task)))) break;
    const started = performance.now();
    const { output, ...facts } = await call(settings, task, user, signal);
    const made = { ...facts, attempt, ms: Math.round(performance.now() - started) };
    calls.push(made);
    await onCall?.(made);
    if (made.result !== "invalid") return { output, attempts: attempt, calls };
    user = `${task.user}\n\n${repairRequest(made.text, made.errors)}`;
  }
  return { output: null, attempts: calls.length, calls };
}
