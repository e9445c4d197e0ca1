import { readFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { ok, standIn, until, withHoldshort } from "../holdshort";
import { claudeCases } from "./claude-cases";
import { codexCases } from "./codex-cases";
import { geminiCases } from "./gemini-cases";
import { HOSTS, sessionOf } from "./play";
import { HURRIED, tableCases } from "./table-cases";

const t = withHoldshort();
const RM = { command: "rm -r a" };
const denied = (reason) => ({ code: 0, denied: expect.stringMatching(reason) });

beforeAll(async () => {
  const rules = [
    { name: "harmless", when: { tool: "harmless" }, effect: "allow" },
    { name: "checks", when: { tool: "check" }, effect: "review", grants: { for: "1h", calls: 5 } },
    HURRIED,
  ];
  await t.install.runJson(["policy", "apply", "-"], { input: JSON.stringify({ rules }) });
  const harmless = { pending_action: { tool: "harmless", arguments: {} } };
  await until(async () => (await t.client.post(harmless)).status === "decided", "the policy");
});

describe("the table of cases", () => tableCases(t));
describe("Claude Code", () => claudeCases(t));
describe("Codex", () => codexCases(t));
describe("Gemini CLI", () => geminiCases(t));

describe.each([
  ["claude", "Read", "claude-code.md", "claude.json"],
  ["codex", "view_image", "codex.md", "codex.toml"],
  ["gemini", "read_file", "gemini-cli.md", "gemini.json"],
])("%s-hook", (name, reader, page, setUp) => {
  test("passes over only the tools that are known to change nothing", async () => {
    const { ask } = sessionOf(t, name);
    const use = (tool, fields, flags) => ask(tool, RM, fields, { env: { HOLDSHORT_API_KEY: "wrong" }, flags }).answer;
    const gated = [use("NewTool"), use(reader, { mcp_server: {}, mcp_context: {} }), use(reader, {}, ["--gate-reads"])];
    expect(await Promise.all([use(reader), ...gated])).toEqual([
      { code: 0, runs: RM },
      ...Array(3).fill(denied(/did not run/)),
    ]);
  });

  test("denies without its settings or a call, and blocks on bad flags and on another host's input", async () => {
    const { ask, send } = sessionOf(t, name);
    const foreign = HOSTS[name === "gemini" ? "claude" : "gemini"].before("use-1");
    const [unset, empty, broken, ...blocked] = await Promise.all([
      ask("pay", RM, {}, { env: { HOLDSHORT_URL: "" } }).answer,
      ask("pay", null).answer,
      send('{"hook_event_name":'),
      ask("pay", RM, {}, { timeout: "soon" }).answer,
      ask("pay", RM, foreign).answer,
    ]);
    expect([unset, empty]).toEqual([denied(/HOLDSHORT_URL/), denied(/tool_input/)]);
    expect(HOSTS[name].read(broken.reply).denied).toMatch(/JSON/);
    expect(blocked.map(({ code }) => code)).toEqual([2, 2]);
  });

  test("its page shows the set-up that the trial runs", () => {
    const read = (path) => readFileSync(join(import.meta.dirname, "../..", path), "utf8");
    expect(read(`../../docs/${page}`)).toContain(read(`examples/hooks/${setUp}`));
  });
});

describe("every hook", () => {
  test("denies when Holdshort fails, talks nonsense or hangs", async () => {
    const { ask } = sessionOf(t, "codex");
    const at = async (handler) =>
      ask("Bash", RM, {}, { timeout: "3", env: { HOLDSHORT_URL: await standIn(handler) } }).answer;
    const answers = await Promise.all([
      at((_, response) => response.writeHead(500).end()),
      at((_, response) => response.end("<html></html>")),
      at(() => {}),
    ]);
    expect(answers).toEqual(Array(3).fill(denied(/./)));
  });

  test("denies an edit that the host would round", async () => {
    const { ask, query } = sessionOf(t, "claude");
    const { answer } = ask("pay", { id: 1 });
    ok(await t.manager.edit((await t.pending(query))[0], '{"id":9007199254740993}'));
    expect(await answer).toEqual(denied(/would round/));
  });

  test("leaves the host's own prompt in place for a call that only a rule allowed", async () => {
    const call = { ...HOSTS.claude.before("use-1"), tool_name: "harmless", tool_input: {} };
    expect(await sessionOf(t, "claude").send(call)).toEqual({ code: 0, reply: {} });
  });

  test("answers a granted call as it does one that a person approved", async () => {
    const { send, decide } = sessionOf(t, "claude");
    const check = (id) => send({ ...HOSTS.claude.before(id), tool_name: "check", tool_input: { id } });
    const first = check("use-1");
    await decide("approve", { grant: { for: "1h", calls: 1, vary: ["/id"] } });
    for (const { reply } of [await first, await check("use-2")])
      expect(reply.hookSpecificOutput.permissionDecision).toBe("allow");
  });

  test("gives each of two identical calls a decision of its own", async () => {
    const { ask, decide } = sessionOf(t, "claude");
    const answers = [1, 2].map(() => ask("Bash", RM).answer);
    await decide("approve");
    await decide("reject", { note: "Once is enough." });
    expect((await Promise.all(answers)).filter(({ runs }) => runs)).toHaveLength(1);
  });

  test("gives a parent and its subagents a review each, which names who asks", async () => {
    const { ask, query, payloadOf } = sessionOf(t, "codex");
    const answers = [undefined, "a1", "a2"].map(
      (agent_id) => ask("Bash", RM, { agent_id, agent_type: agent_id && "tester" }).answer,
    );
    const names = [];
    for (const review of await t.pending(query, 3)) {
      const { agent_id } = await payloadOf(review);
      names.push(agent_id);
      ok(await t.manager.decide(review, agent_id.includes("a1") ? "approve" : "reject", { note: "Only a1" }));
    }
    expect(names.sort()).toEqual(["Codex", "Codex subagent a1 (tester)", "Codex subagent a2 (tester)"]);
    expect((await Promise.all(answers)).map(({ runs }) => runs)).toEqual([undefined, RM, undefined]);
  });

  test("sends who the developer is, and only the prompts that they wrote", async () => {
    const { ask, prompt, query, payloadOf } = sessionOf(t, "claude");
    await prompt("Clean up.");
    await Promise.all([prompt("<task-notification>Done</task-notification>"), prompt("Help.", { agent_id: "a1" })]);
    await prompt("Yes, go on.");
    ask("Bash", RM, {}, { env: { HOLDSHORT_REQUESTED_BY: "developer@example.com" } });
    expect(await payloadOf((await t.pending(query))[0])).toMatchObject({
      requested_by: "developer@example.com",
      context_snapshot: { developer: expect.stringContaining(userInfo().username) },
      messages: [{ content: "Clean up." }, { content: "Yes, go on." }],
    });
  });
});
