import { Holdshort } from "../client.js";
import { messageOf } from "../errors.js";
import { isRecord, RawJson, stringifyExact, textAt } from "../json.js";
import { outcomeOf } from "../outcome.js";
import type { ToolDescription } from "../registry.js";
import type { Continuation, NotRun } from "../types.js";
import { declined, failedClosed, isEdited, stillPending } from "../verdict.js";
import { callKey, REPEAT_IT } from "./call-key.js";
import { type Message, onLines, parseLine, startUpstream } from "./upstream.js";

/** For how long an approved call that has asked its client for input may go on without a new review. */
const ROUND_MS = 10 * 60_000;

const write = (line: string) => void process.stdout.write(`${line}\n`);
const respond = (id: unknown, fields: object) => write(stringifyExact({ jsonrpc: "2.0", id, ...fields }));
const textBlock = (text: string) => ({ type: "text", text });
const isCall = (message: unknown) => isRecord(message) && message.method === "tools/call";

/** A result and no protocol error, so that the model reads it. */
const notRun = (id: unknown, text: string) =>
  respond(id, { result: { resultType: "complete", isError: true, content: [textBlock(text)] } });

/** Adds what the model has to be told, if anything. */
function withNotice(reply: Message, { message, review }: Continuation): Message {
  const { result, error } = reply;
  if (!isEdited(review) && !review.decision?.note && !review.decision?.context) return reply;
  if (isRecord(error)) return { ...reply, error: { ...error, message: `${error.message}\n${message}` } };
  if (!isRecord(result) || !Array.isArray(result.content)) return reply;
  return { ...reply, result: { ...result, content: [...result.content, textBlock(message)] } };
}

/** Relays every message both ways, but holds each tool call until it is decided. Returns the server's exit code. */
export function proxy(program: string, args: string[], waitMs: number, server: string | undefined): Promise<number> {
  const client = new Holdshort({ retryMs: 5000 });
  const upstream = startUpstream(program, args, write);
  const held = new Map<string, AbortController>();
  const rounds = new Map<string, Continuation>();
  const reports = new Set<Promise<unknown>>();

  async function decide(
    tool: ToolDescription,
    text: string,
    dedupe_key: string,
    signal: AbortSignal,
  ): Promise<Continuation | NotRun> {
    const end = Date.now() + waitMs;
    // A client that gives up will ask again, and must find the same review.
    const options = { signal, keepOpen: true };
    try {
      const review = await client.checkpoint(
        tool,
        new RawJson(text),
        { dedupe_key, context_snapshot: { server, working_directory: process.cwd() } },
        options,
      );
      const decided = await client.resume(review, { ...options, waitMs: end - Date.now() });
      if (decided) return decided.action === "run" ? decided : await declined(decided);
      const pending = stillPending(tool.name, review);
      return { ...pending, message: `${pending.message} ${REPEAT_IT}` };
    } catch (error) {
      return failedClosed(tool.name, error, null);
    }
  }

  async function forward(call: Message, params: Message, key: string, decided: Continuation): Promise<void> {
    const reply = await upstream.ask({
      ...call,
      params: { ...params, arguments: new RawJson(decided.argumentsText ?? "") },
    });
    const { result, error } = reply;
    if (isRecord(result) && result.resultType === "input_required") {
      const round = stringifyExact([key, result.requestState]);
      rounds.set(round, decided);
      setTimeout(() => rounds.get(round) === decided && rounds.delete(round), ROUND_MS).unref();
      return write(stringifyExact(reply));
    }
    write(stringifyExact(withNotice(reply, decided)));
    const status = isRecord(result) && result.isError !== true ? "succeeded" : "failed";
    const report = decided.report(outcomeOf(status, result ?? error)).catch(() => {});
    reports.add(report);
    await report.finally(() => reports.delete(report));
  }

  /** The next round of an approved call, once, and only with the state that the server gave for it. */
  function takeRound(key: string, { requestState, inputResponses }: Message): Continuation | undefined {
    if (requestState === undefined && inputResponses === undefined) return undefined;
    const round = stringifyExact([key, requestState]);
    const decided = rounds.get(round);
    rounds.delete(round);
    return decided;
  }

  async function hold(call: Message, line: string): Promise<void> {
    const params = isRecord(call.params) ? call.params : {};
    const name = String(params.name);
    const text = (params.arguments != null && textAt(line, ["params", "arguments"])) || "{}";
    const key = callKey([server, process.cwd(), program, ...args], name, text);
    const cancel = new AbortController();
    held.set(stringifyExact(call.id), cancel);
    try {
      const tools = await upstream.tools(params._meta);
      const tool = tools.get(name);
      if (!tool) return notRun(call.id, `${name} did not run. The server has no such tool.`);
      for (const each of tools.values()) client.register(each);
      const decided = takeRound(key, params) ?? (await decide(tool, text, key, cancel.signal));
      cancel.signal.throwIfAborted();
      if ("ran" in decided) return notRun(call.id, decided.message);
      void forward(call, params, key, decided);
    } catch (error) {
      if (!cancel.signal.aborted) notRun(call.id, `${name} did not run. ${messageOf(error)}`);
    } finally {
      held.delete(stringifyExact(call.id));
    }
  }

  onLines(process.stdin, (line) => {
    const message = parseLine(line);
    // What cannot be read here might be read as a call there.
    if (message === undefined || (Array.isArray(message) && message.some(isCall))) {
      return respond(null, {
        error: { code: -32600, message: "Send one JSON message a line, and no tool call in a batch." },
      });
    }
    if (!isRecord(message)) return upstream.send(line);
    if (isCall(message)) return message.id === undefined ? undefined : void hold(message, line);
    if (message.method === "tools/list") upstream.forgetTools();
    const cancelled = message.method === "notifications/cancelled" && isRecord(message.params) && message.params;
    const waiting = cancelled && held.get(stringifyExact(cancelled.requestId));
    return waiting ? waiting.abort() : upstream.send(line);
  });

  function stop(signal?: NodeJS.Signals): void {
    for (const waiting of held.values()) waiting.abort();
    upstream.stop(signal);
  }
  process.stdin.on("end", () => stop());
  process.stdout.on("error", () => stop());
  process.on("SIGTERM", stop).on("SIGINT", stop);
  return upstream.ended.finally(() => Promise.all(reports));
}
