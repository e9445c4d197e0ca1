import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { runNode } from "../holdshort";

// Plays each host's side of the hook, as the trial sees the real hosts do it.

const COMMAND = join(import.meta.dirname, "../../dist/command/main.js");

const likeClaude = {
  promptEvent: "UserPromptSubmit",
  before: (id) => ({ hook_event_name: "PreToolUse", tool_use_id: id }),
  read({ hookSpecificOutput: said = {} }, args) {
    if (said.permissionDecision === "deny") return { denied: said.permissionDecisionReason };
    return { runs: said.updatedInput ?? args, told: said.additionalContext };
  },
};

export const HOSTS = {
  claude: {
    ...likeClaude,
    after: ({ error, text }) =>
      error
        ? { hook_event_name: "PostToolUseFailure", error }
        : { hook_event_name: "PostToolUse", tool_response: text },
  },
  codex: {
    ...likeClaude,
    read(reply, args) {
      const { permissionDecision, updatedInput } = reply.hookSpecificOutput ?? {};
      if ((permissionDecision === "allow") !== Boolean(updatedInput)) throw new Error("Codex would call this invalid.");
      return likeClaude.read(reply, args);
    },
    after: ({ error, text }) => ({
      hook_event_name: "PostToolUse",
      tool_response: { content: [{ type: "text", text: error ?? text }], isError: Boolean(error) },
    }),
  },
  gemini: {
    promptEvent: "BeforeAgent",
    before: () => ({ hook_event_name: "BeforeTool" }),
    read: ({ decision, reason, hookSpecificOutput }, args) =>
      decision === "deny" ? { denied: reason } : { runs: { ...args, ...hookSpecificOutput?.tool_input } },
    after: ({ error, text }) => ({
      hook_event_name: "AfterTool",
      tool_response: { llmContent: error ?? text, error: error && { message: error } },
    }),
  },
};

/** One session of a host. Every method takes more fields for the hook's input, and then `{ timeout, env, flags }`. */
export function sessionOf(t, name) {
  const host = HOSTS[name];
  const session_id = randomUUID();

  function start(input, { timeout = "50", env, flags = [] } = {}) {
    const settings = { ...t.env, XDG_STATE_HOME: t.install.folder, ...env };
    const { child, ended } = runNode([COMMAND, `${name}-hook`, "--timeout", timeout, ...flags], settings);
    child.stdin.on("error", () => {}).end(typeof input === "string" ? input : JSON.stringify({ session_id, ...input }));
    return { child, ended: ended.then(({ code, stdout }) => ({ code, reply: JSON.parse(stdout || "{}") })) };
  }

  /** Asks about a call. `answer` gives `{ denied }` or `{ runs, told }`, and `finish` then gives all that the model is told. */
  function ask(tool_name, tool_input, fields = {}, options = {}) {
    const input = { ...host.before(randomUUID()), tool_name, tool_input, ...fields };
    const { child, ended } = start(input, options);
    const answer = ended.then(({ code, reply }) => ({ code, ...host.read(reply, tool_input) }));
    async function finish(result, how = options) {
      const { runs, told } = await answer;
      const { reply } = await start({ ...input, tool_input: runs, ...host.after(result) }, how).ended;
      return told ?? reply.hookSpecificOutput?.additionalContext;
    }
    return { input, child, answer, finish };
  }

  const query = `session_id=${session_id}`;
  return {
    session_id,
    query,
    ask,
    send: (input, options) => start(input, options).ended,
    prompt: (prompt, fields) => start({ hook_event_name: host.promptEvent, prompt, ...fields }).ended,
    decide: (type, fields) => t.decide(query, type, fields),
    outcomes: async () => (await t.reviews(query)).map(({ outcome }) => outcome?.status),
    payloadOf: async ({ id }) => (await t.manager.get(`/reviews/${id}`)).json.payload,
  };
}
