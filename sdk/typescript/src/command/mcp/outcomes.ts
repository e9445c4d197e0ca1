import { setTimeout as sleep } from "node:timers/promises";
import { isRecord } from "../../json.js";
import { outcomeOf } from "../../outcome.js";
import type { Continuation, Outcome } from "../../types.js";
import type { Message } from "./lines.js";
import { type Fault, faultIn } from "./link.js";
import { hasNotice, withNotice } from "./notice.js";
import type { Upstream } from "./upstream.js";

const POLL_MS = 2000;

/** An approved call that the server answered with a task, and so had not finished. */
interface TaskCall {
  taskId: string;
  decided: Continuation;
  /** The call's `_meta`, for the proxy's own questions about the task. */
  meta: unknown;
  isReported?: boolean;
}

function withStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => withStrings(item, change));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), withStrings(item, change)]));
}

/** The 2026 protocol makes the result itself the task, and the 2025 protocol puts the task inside it. */
function taskIn({ result }: Message, params: Message): unknown {
  if (!isRecord(result)) return undefined;
  return result.resultType === "task" ? result : params.task && result.task;
}

const tell = (ending: Message, decided: Continuation) =>
  hasNotice(decided) ? withNotice(ending, decided.message) : ending;

/** Reports how each approved call ends, at once or as a task, and adds any notice to what the client gets. */
export function trackOutcomes(upstream: Upstream) {
  const tasks = new Map<unknown, TaskCall>();
  const reports = new Set<Promise<unknown>>();

  /** A server may quote its credential, in an error above all. */
  const hidden = (value: unknown) => withStrings(value, upstream.hide);

  function outcomeOfReply({ result, error }: Message): Outcome {
    return outcomeOf(isRecord(result) && result.isError !== true ? "succeeded" : "failed", hidden(result ?? error));
  }

  function report(decided: Continuation, outcome: Outcome): void {
    const sent = decided.report(outcome).catch(() => {});
    reports.add(sent);
    void sent.then(() => reports.delete(sent));
  }

  function finish(call: TaskCall, outcome: Outcome): void {
    if (call.isReported) return;
    call.isReported = true;
    report(call.decided, outcome);
    // A client may fetch the result any number of times, and gets the notice each time.
    if (!hasNotice(call.decided)) tasks.delete(call.taskId);
  }

  const askAbout = ({ taskId, meta }: TaskCall, method: string) => upstream.request(method, { taskId }, meta);

  async function finishIfEnded(call: TaskCall, task: Message): Promise<void> {
    if (call.isReported) return;
    const { status, statusMessage, error } = task;
    if (status === "cancelled") finish(call, { status: "failed", error: "The task was cancelled." });
    if (status === "failed")
      finish(call, { status: "failed", error: hidden(error ?? statusMessage ?? "The task failed.") });
    if (status !== "completed") return;
    // A completed task can hold an error result. Under the 2025 protocol, it has to be fetched.
    const ending = task.result ? task : await askAbout(call, "tasks/result");
    if (ending.result) finish(call, outcomeOfReply(ending));
  }

  /** False if the server no longer knows the task, whose outcome then stays unknown. */
  async function check(call: TaskCall): Promise<boolean> {
    const reply = await askAbout(call, "tasks/get");
    if (isRecord(reply.result)) await finishIfEnded(call, reply.result);
    return isRecord(reply.result) || faultIn(reply) !== undefined;
  }

  /** The client may never ask about its task again. */
  async function watch(call: TaskCall): Promise<void> {
    do await sleep(POLL_MS, undefined, { ref: false });
    while (!call.isReported && (await check(call)));
  }

  const callOf = ({ params }: Message) => (isRecord(params) ? tasks.get(params.taskId) : undefined);

  return {
    /** Takes the server's reply to an approved call, and returns the one for the client. */
    ofCall(reply: Message, params: Message, decided: Continuation): Message {
      const task = taskIn(reply, params);
      if (!isRecord(task) || typeof task.taskId !== "string") {
        report(decided, outcomeOfReply(reply));
        return tell(reply, decided);
      }
      const call = { taskId: task.taskId, decided, meta: params._meta };
      tasks.set(call.taskId, call);
      void watch(call);
      return reply;
    },

    /** Takes the reason why an approved call has no reply, and returns the text for the model. */
    ofFault({ kind, message }: Fault, tool: string, decided: Continuation): string {
      if (kind === "not_delivered") {
        report(decided, { status: "failed", error: `The call did not run. ${message}` });
        return `${tool} did not run. ${message}`;
      }
      // Nothing is reported, so Holdshort marks the outcome unknown.
      const doubt = `${tool} was sent, and whether it took effect is not known. ${message} Check before you repeat it.`;
      return hasNotice(decided) ? `${doubt}\n${decided.message}` : doubt;
    },

    isAboutTask: (message: Message): boolean => callOf(message) !== undefined,

    /** Passes on a client's request about a task. The ending is noted first, since the client may leave once it knows. */
    async ofTaskRequest(request: Message): Promise<Message> {
      const call = callOf(request);
      const reply = await upstream.ask(request);
      const { result } = reply;
      if (!call) return reply;
      if (request.method === "tasks/result") {
        // An error here may be about the request, so only the task's status can say that the task failed.
        if (result) finish(call, outcomeOfReply(reply));
        else await check(call);
        return tell(reply, call.decided);
      }
      if (!isRecord(result)) return reply;
      // Under the 2026 protocol, a cancellation is only acknowledged, and the task may still succeed.
      await (request.method === "tasks/cancel" && !result.status ? check(call) : finishIfEnded(call, result));
      return { ...reply, result: tell(result, call.decided) };
    },

    /** Takes the server's own announcement of a task's status, and returns the one for the client. */
    ofTaskNotification(notification: Message): Message {
      const call = callOf(notification);
      const { params } = notification;
      if (!call || !isRecord(params)) return notification;
      void finishIfEnded(call, params);
      return { ...notification, params: tell(params, call.decided) };
    },

    allReported: () => Promise.all(reports),
  };
}
