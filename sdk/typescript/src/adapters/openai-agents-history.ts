import { type AgentInputItem, type RunContext, RunState } from "@openai/agents";
import { shownResult } from "./transcript.js";

// The SDK shows a tool its run's context, but not the conversation, which is in the run's state.

type State = Pick<RunState<unknown, never>, "history" | "_context" | "_lastTurnResponse">;

const states = new WeakMap<object, State>();
let isWatching = false;

/** Just before each call, the runner asks its state whether the call is a paused agent. That reveals the state. */
export function watchRuns(): void {
  if (isWatching) return;
  isWatching = true;
  const { getPendingAgentToolRun } = RunState.prototype;
  RunState.prototype.getPendingAgentToolRun = function (this: State, ...call) {
    states.set(this._context, this);
    return getPendingAgentToolRun.apply(this, call);
  };
}

function toChat(item: AgentInputItem): object[] {
  if (item.type === "function_call")
    return [{ role: "assistant", content: "", tool_calls: [{ name: item.name, args: item.arguments }] }];
  if (item.type === "function_call_result") return [{ role: "tool", content: shownResult(item.name, item.output) }];
  return "role" in item ? [{ role: item.role, content: item.content }] : [];
}

/** Read it before anything is awaited, since runs that share a context take turns in `states`. */
export function conversationOf(runContext: RunContext<unknown>): object[] | undefined {
  const state = states.get(runContext);
  if (!state) return undefined;
  const { history } = state;
  // The turn that is under way is in the history only if the run was paused in it.
  const turn = state._lastTurnResponse?.output ?? [];
  const callIds = new Set(turn.map((item) => item.type === "function_call" && item.callId));
  const isIncluded = history.some((item) => item.type === "function_call" && callIds.has(item.callId));
  return [...history, ...(isIncluded ? [] : turn)].flatMap(toChat);
}
