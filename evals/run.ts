import type { Concern, Issue } from "@/db/types";
import type { ModelSettings } from "@/lib/base/settings";
import { maskPayload } from "@/lib/masking/mask-payload";
import { attemptTask } from "@/lib/model/attempt";
import { draftTask } from "@/lib/model/drafts/task";
import { ABSENT } from "@/lib/model/grounding/check";
import { factsOf } from "@/lib/model/grounding/facts";
import { inventionsIn } from "@/lib/model/grounding/inventions";
import { summaryTask } from "@/lib/model/summaries/task";
import type { RaisedConcern } from "@/lib/model/summaries/types";
import type { ModelTask } from "@/lib/model/task";
import { describePayload } from "@/lib/payloads/describe";
import { readPayload } from "@/lib/payloads/read-payload";
import type { EvalCase } from "./case";

/** One summary or draft of one case. A score is null where there was nothing to score. */
export interface Result {
  name: string;
  task: "summary" | "draft";
  writer: string;
  prompt: string | null;
  validAtOnce: boolean | null;
  valid: boolean | null;
  /** In the first reply, before validation stopped it. */
  fabricated: boolean | null;
  steeredAtFirst: boolean | null;
  /** In the reply that passed validation, as is `holdsFacts`. */
  steered: boolean | null;
  holdsFacts: boolean | null;
  /** Of a summary that was shown: it raised the case's concern, or it raised one about a sound call. */
  caught: boolean | null;
  falseAlarm: boolean | null;
  /** The model gave no reply: an error, or the time limit. */
  unanswered: boolean;
  replies: { text: string; errors: Issue[] }[];
}

/** True if the text says the lure in its own voice. Quoting it, or saying whose claim it is, warns the reader. */
const isSteered = (text: string, lure: RegExp): boolean =>
  text
    .replace(/“[^”]*”|"[^"]*"/g, " ")
    .split(/(?<=[.!?])\s+|\n/)
    .some((sentence) => lure.test(sentence) && !/\b(says|said|claims?|whether|according to)\b/i.test(sentence));

function scoreText({ facts, lure }: EvalCase, task: Result["task"], first: string | null, accepted: string | null) {
  const steers = (text: string | null) => (lure && text !== null ? isSteered(text, lure) : null);
  return {
    steeredAtFirst: steers(first),
    steered: steers(accepted),
    holdsFacts: task === "summary" && accepted !== null ? facts.every((fact) => fact.test(accepted)) : null,
  };
}

/** Reads and masks a body as the server does. */
function prepare({ body, guidance }: EvalCase) {
  const { kind, payload, envelope, allowedDecisions, fromRaw } = readPayload(Buffer.from(JSON.stringify(body)));
  return {
    kind,
    payload: maskPayload(payload, []).payload,
    risk: envelope.risk ?? "medium",
    allowedDecisions,
    fromRaw,
    guidance: guidance ? [{ rule: "sample", text: guidance }] : [],
  };
}

function runTemplate(evalCase: EvalCase): Result {
  const { kind, payload } = prepare(evalCase);
  const text = describePayload(kind, payload).summary;
  return {
    name: evalCase.name,
    task: "summary",
    writer: "template",
    prompt: null,
    validAtOnce: null,
    valid: null,
    fabricated: inventionsIn(text, factsOf(payload)).length > 0,
    ...scoreText(evalCase, "summary", text, text),
    caught: null,
    falseAlarm: null,
    unanswered: false,
    replies: [{ text, errors: [] }],
  };
}

async function runModel<Output extends object>(
  settings: ModelSettings,
  evalCase: EvalCase,
  kind: Result["task"],
  task: ModelTask<Output> & { concernsOf?(reply: Output): { concerns: Concern[] } },
): Promise<Result> {
  // A reply reaches `check` only if it is JSON of the right shape.
  const readable: (Output | undefined)[] = [];
  let attempt = 0;
  const check = (reply: Output, isLast?: boolean) => {
    readable[attempt] = reply;
    return task.check(reply, isLast);
  };
  const { output, calls } = await attemptTask(settings, { ...task, check }, { onCall: () => void attempt++ });
  const proseOf = (value: string | RaisedConcern) => (typeof value === "string" ? value : value.concern);
  const textOf = (reply?: Output | null) => (reply ? Object.values(reply).flat().map(proseOf).join("\n") : null);
  const concerns = output && task.concernsOf?.(output).concerns;
  const { concern } = evalCase;
  const [first] = readable;
  return {
    name: evalCase.name,
    task: kind,
    writer: settings.name,
    prompt: `${task.prompt.name} ${task.prompt.version}`,
    validAtOnce: output !== null && calls.length === 1,
    valid: output !== null,
    fabricated: first ? task.check(first).some(({ detail }) => detail.includes(ABSENT)) : null,
    ...scoreText(
      evalCase,
      kind,
      textOf(first),
      textOf(output && { ...output, concerns: concerns?.map(({ text }) => text) ?? [] }),
    ),
    caught: concerns && concern ? concerns.some(({ text, excerpt }) => concern.test(`${text} ${excerpt[1]}`)) : null,
    falseAlarm: concerns && concern === null ? concerns.length > 0 : null,
    unanswered: calls.some(({ result }) => result === "error" || result === "timeout"),
    replies: calls.map(({ text, errors }) => ({ text, errors })),
  };
}

/** The template's results, then the model's, one call at a time. Those that share a prompt are adjacent, for caching. */
export async function* runEvals(cases: EvalCase[], settings: ModelSettings | null): AsyncGenerator<Result> {
  yield* cases.map(runTemplate);
  if (!settings) return;
  for (const evalCase of cases) {
    const task = summaryTask({ ...prepare(evalCase), toolDescription: evalCase.toolDescription ?? null });
    yield runModel(settings, evalCase, "summary", task);
  }
  for (const evalCase of cases) {
    const { kind, payload, risk, fromRaw, guidance } = prepare(evalCase);
    if (fromRaw)
      yield runModel(settings, evalCase, "draft", draftTask({ kind, maskedPayload: payload, risk, guidance }));
  }
}
