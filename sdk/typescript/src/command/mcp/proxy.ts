import { Holdshort } from "../../client.js";
import { messageOf } from "../../errors.js";
import { isRecord, RawJson, stringifyExact, textAt } from "../../json.js";
import type { ToolDescription } from "../../registry.js";
import type { Continuation, NotRun } from "../../types.js";
import { declined, failedClosed, stillPending } from "../../verdict.js";
import { callKey, REPEAT_IT } from "../call-key.js";
import { type Message, onLines, paramsOf, parseLine, withFiniteNumbers, withUsableTools } from "./lines.js";
import { faultIn, type OpenLink } from "./link.js";
import { permitNotices, textBlock } from "./notice.js";
import { trackOutcomes } from "./outcomes.js";
import { startUpstream } from "./upstream.js";

/** For how long an approved call that has asked its client for input may go on without a new review. */
const ROUND_MS = 10 * 60_000;
/** Outside the range that JSON-RPC reserves, so that no client takes it for a fault of the connection. */
const NOT_RUN_CODE = 403;

const write = (line: string) => void process.stdout.write(`${line}\n`);
const replyTo = (id: unknown, fields: object) => stringifyExact({ jsonrpc: "2.0", id, ...fields });
const respond = (id: unknown, fields: object) => write(replyTo(id, fields));
const isCall = (message: unknown) => isRecord(message) && message.method === "tools/call";

/** A result, so that the model reads it. A 2025 client that asked for a task can read only a task or an error. */
function errorFor(call: Message, text: string): string {
  if (paramsOf(call).task) return replyTo(call.id, { error: { code: NOT_RUN_CODE, message: text } });
  return replyTo(call.id, { result: { resultType: "complete", isError: true, content: [textBlock(text)] } });
}

const notRun = (call: Message, text: string) => write(errorFor(call, text));

/** Answers a request even if its reply cannot be written, so that the client is not left waiting. */
function answer({ id }: Message, line: Promise<string>): void {
  line.then(write, (error) => {
    const message = `The server's reply could not be passed on. ${messageOf(error)}`;
    respond(id, { error: { code: -32603, message } });
  });
}

/** Relays every message both ways, but holds each tool call until it is decided. Returns the exit code. */
export function proxy(openLink: OpenLink, waitMs: number): Promise<number> {
  const client = new Holdshort({ retryMs: 5000 });
  const upstream = startUpstream(openLink, (line, message) => {
    const isTaskNews = isRecord(message) && outcomes.isAboutTask(message);
    write(isTaskNews ? stringifyExact(outcomes.ofTaskNotification(message)) : line);
  });
  const outcomes = trackOutcomes(upstream);
  const held = new Map<string, AbortController>();
  const rounds = new Map<string, Continuation>();

  async function decide(
    tool: ToolDescription,
    text: string,
    dedupe_key: string,
    signal: AbortSignal,
    meta: unknown,
  ): Promise<Continuation | NotRun> {
    const end = Date.now() + waitMs;
    // A client that gives up will ask again, and must find the same review.
    const options = { signal, keepOpen: true };
    try {
      const review = await client.checkpoint(
        tool,
        new RawJson(text),
        { dedupe_key, context_snapshot: { server: upstream.label, working_directory: process.cwd() } },
        {
          ...options,
          traceparent: isRecord(meta) && typeof meta.traceparent === "string" ? meta.traceparent : undefined,
        },
      );
      const decided = await client.resume(review, { ...options, waitMs: end - Date.now() });
      if (decided) return decided.action === "run" ? decided : await declined(decided);
      const pending = stillPending(tool.name, review);
      return { ...pending, message: `${pending.message} ${REPEAT_IT}` };
    } catch (error) {
      return failedClosed(tool.name, error, null);
    }
  }

  async function forward(call: Message, tool: ToolDescription, key: string, decided: Continuation): Promise<string> {
    const params = { ...paramsOf(call), arguments: new RawJson(decided.argumentsText ?? "") };
    const reply = await upstream.ask({ ...call, params }, tool.inputSchema);
    const fault = faultIn(reply);
    if (fault) return errorFor(call, outcomes.ofFault(fault, tool.name, decided));
    const { result } = reply;
    if (isRecord(result) && result.resultType === "input_required") {
      const round = stringifyExact([key, result.requestState]);
      rounds.set(round, decided);
      setTimeout(() => rounds.get(round) === decided && rounds.delete(round), ROUND_MS).unref();
      return stringifyExact(reply);
    }
    return stringifyExact(outcomes.ofCall(reply, params, decided));
  }

  async function listTools(request: Message): Promise<string> {
    upstream.forgetTools();
    const reply = withUsableTools(await upstream.ask(request));
    return withFiniteNumbers(stringifyExact(permitNotices(reply)));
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
    const params = paramsOf(call);
    const name = String(params.name);
    const text = (params.arguments != null && textAt(line, ["params", "arguments"])) || "{}";
    const key = callKey(upstream.scope, name, text);
    const cancel = new AbortController();
    held.set(stringifyExact(call.id), cancel);
    try {
      const tools = await upstream.tools(params._meta);
      const tool = tools.get(name);
      if (!tool) return notRun(call, `${name} did not run. The server has no such tool.`);
      for (const each of tools.values()) client.register(each);
      const decided = takeRound(key, params) ?? (await decide(tool, text, key, cancel.signal, params._meta));
      cancel.signal.throwIfAborted();
      if ("ran" in decided) return notRun(call, decided.message);
      answer(call, forward(call, tool, key, decided));
    } catch (error) {
      if (!cancel.signal.aborted) notRun(call, `${name} did not run. ${messageOf(error)}`);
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
    if (message.id !== undefined) {
      if (message.method === "tools/list") return answer(message, listTools(message));
      if (outcomes.isAboutTask(message)) return answer(message, outcomes.ofTaskRequest(message).then(stringifyExact));
    }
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
  return upstream.ended.finally(outcomes.allReported);
}
