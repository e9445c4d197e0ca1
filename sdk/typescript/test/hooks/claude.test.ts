import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { ok, runNode, standIn, until, withHoldshort } from "../holdshort";

const t = withHoldshort();
const inPackage = (path) => join(import.meta.dirname, "../..", path);
const COMMAND = inPackage("dist/command/main.js");
const exec = promisify(execFile);
const finished = (query) => until(async () => (await t.reviews(`${query}&status=finished`))[0], "the outcome");

describe("the Claude Code hook", () => {
  let agent;
  const envOf = async () => {
    agent ??= await t.addAgent();
    return { ...agent.env, XDG_STATE_HOME: t.install.folder };
  };

  async function hook(input, { timeout = "50", env, flags = [] } = {}) {
    const program = runNode([COMMAND, "claude-hook", "--timeout", timeout, ...flags], { ...(await envOf()), ...env });
    program.child.stdin.on("error", () => {}).end(typeof input === "string" ? input : JSON.stringify(input));
    const { code, stdout } = await program.ended;
    return { code, ...(stdout && JSON.parse(stdout).hookSpecificOutput) };
  }

  function newCall() {
    const session_id = randomUUID();
    const call = {
      hook_event_name: "PreToolUse",
      session_id,
      tool_use_id: "use-1",
      tool_name: "Bash",
      tool_input: { command: "rm -r a" },
    };
    return { call, query: `session_id=${session_id}` };
  }
  const denied = (reason) => ({
    code: 0,
    hookEventName: "PreToolUse",
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringMatching(reason),
  });

  test("allows an edited call, tells the model, and reports its failure", async () => {
    const { call, query } = newCall();
    const answer = hook(call);
    await t.decide(query, "edit", { arguments: { command: "rm -r b" } });
    expect(await answer).toMatchObject({
      permissionDecision: "allow",
      updatedInput: { command: "rm -r b" },
      additionalContext: expect.stringContaining("Do not try the original"),
    });
    expect(await hook({ ...call, hook_event_name: "PostToolUseFailure", error: "No such file" })).toEqual({ code: 0 });
    expect((await finished(query)).outcome).toMatchObject({ status: "failed", error: "No such file" });
  });

  test("denies before its time is up, and a repeat gets the decision", async () => {
    const { call, query } = newCall();
    expect(await hook(call, { timeout: "4" })).toEqual(denied(/Repeat this call/));
    const repeat = hook({ ...call, tool_use_id: "use-2" });
    await t.decide(query, "reject", { note: "Keep it" });
    expect(await repeat).toEqual(denied(/declined.*Keep it/s));
  });

  test("passes over only the tools that are known to change nothing", async () => {
    const env = { HOLDSHORT_API_KEY: "wrong" };
    const use = (tool_name, fields, flags) => hook({ ...newCall().call, tool_name, ...fields }, { env, flags });
    const gated = [
      use("NotebookEdit"),
      use("NewTool"),
      use("Read", { mcp_server: {} }),
      use("Read", {}, ["--gate-reads"]),
    ];
    expect(await Promise.all([use("Read"), ...gated])).toEqual([{ code: 0 }, ...Array(4).fill(denied(/did not run/))]);
  });

  test("a parent and its subagents each have their own review, which names who asks", async () => {
    const { call, query } = newCall();
    const answers = [undefined, "a1", "a2"].map((agent_id) =>
      hook({ ...call, agent_id, agent_type: agent_id && "tester" }),
    );
    const names = [];
    for (const review of await t.pending(query, 3)) {
      const { agent_id } = ok(await t.manager.get(`/reviews/${review.id}`)).payload;
      names.push(agent_id);
      ok(await t.manager.decide(review, agent_id.includes("a1") ? "approve" : "reject", { note: "Only a1" }));
    }
    expect(names.sort()).toEqual([
      "Claude Code",
      "Claude Code subagent a1 (tester)",
      "Claude Code subagent a2 (tester)",
    ]);
    expect((await Promise.all(answers)).map((each) => each.permissionDecision)).toEqual(["deny", "allow", "deny"]);
  });

  test("a reworded description finds the same review, and what was approved runs", async () => {
    const { call, query } = newCall();
    const worded = (description) => ({ ...call, tool_input: { ...call.tool_input, description } });
    const ask = async () => (await hook(worded("Remove a"), { timeout: "4" })).permissionDecisionReason;
    await until(async () => (await ask()).includes("still waiting"), "the first call to be left pending");
    await t.decide(query, "approve");
    expect((await hook(worded("Delete the folder"))).updatedInput).toEqual(worded("Remove a").tool_input);
    expect(await t.reviews(query)).toHaveLength(1);
  });

  test("for another tool, the description is an argument to be reviewed", async () => {
    const { call, query } = newCall();
    const answer = hook({ ...call, tool_name: "mcp__tickets__create", tool_input: { description: "It broke" } });
    expect((await t.decide(query, "approve")).tool_call.arguments).toEqual({ description: "It broke" });
    expect(await answer).not.toHaveProperty("updatedInput");
  });

  test.each([
    ["Monitor", "Bash", "deny"],
    ["Monitor", "Monitor", "allow"],
    ["Bash", "Bash", "allow"],
  ])("an edit to a %s call that is presented as %s gets %s", async (name, tool_name, decision) => {
    const { call, query } = newCall();
    const transcript_path = join(t.install.folder, `${call.session_id}.jsonl`);
    const content = [{ type: "tool_use", id: call.tool_use_id, name, input: call.tool_input }];
    writeFileSync(transcript_path, `${JSON.stringify({ type: "assistant", message: { content } })}\n`);
    const answer = hook({ ...call, tool_name, transcript_path });
    await t.decide(query, "edit", { arguments: { command: "rm -r b" } });
    expect((await answer).permissionDecision).toBe(decision);
    expect((await t.reviews(query))[0].outcome?.status).toBe(decision === "deny" ? "failed" : undefined);
  });

  test("denies an edit that Claude Code would round", async () => {
    const { call, query } = newCall();
    const answer = hook(call);
    ok(await t.manager.edit((await t.pending(query))[0], '{"id":9007199254740993}'));
    expect(await answer).toEqual(denied(/would round/));
  });

  test("denies on every error", async () => {
    const { call } = newCall();
    const at = async (handler) => hook(call, { timeout: "3", env: { HOLDSHORT_URL: await standIn(handler) } });
    const answers = await Promise.all([
      at(),
      at((_, response) => response.writeHead(500).end()),
      at((_, response) => response.end("<html></html>")),
      at(() => {}),
      hook(call, { env: { HOLDSHORT_API_KEY: "wrong" } }),
      hook(call, { env: { HOLDSHORT_URL: "" } }),
      hook('{"hook_event_name":'),
    ]);
    expect(answers).toEqual(Array(7).fill(denied(/./)));
    expect(await hook(call, { timeout: "soon" })).toEqual({ code: 2 });
  });

  test("leaves Claude Code's own prompt in place for a call that only a rule allowed", async () => {
    const policy = JSON.stringify({ rules: [{ name: "reads", when: { tool: "Read" }, effect: "allow" }] });
    await t.install.runJson(["policy", "apply", "-"], { input: policy });
    await until(async () => (await t.client.checkpoint({ name: "Read" }, {})).status === "decided", "the policy");
    expect(await hook({ ...newCall().call, tool_name: "Read" }, { flags: ["--gate-reads"] })).toEqual({ code: 0 });
  });

  test("its example runs", async () => {
    const program = exec("sh", [inPackage("examples/claude-hook.sh")], { env: { ...process.env, ...(await envOf()) } });
    await t.decide("session_id=sample-session", "approve");
    expect((await program).stdout).toContain('"permissionDecision":"allow"');
    expect((await finished("session_id=sample-session")).outcome.result).toEqual({ stdout: "pushed" });
  });
});
