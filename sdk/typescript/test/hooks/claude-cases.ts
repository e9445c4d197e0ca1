import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { until } from "../holdshort";
import { sessionOf } from "./play";

const RM = { command: "rm -r a" };

export function claudeCases(t) {
  test("a reworded description finds the same review, and what was approved runs", async () => {
    const { ask, decide, query } = sessionOf(t, "claude");
    // The limit counts from the start of the process, so a busy machine needs a longer one to get as far as waiting.
    let tries = 0;
    const first = () => ask("Bash", { ...RM, description: "Remove a" }, {}, { timeout: `${2 ** ++tries}` }).answer;
    await until(async () => /still waiting.*Repeat/.test((await first()).denied), "the first call to be left pending");
    await decide("approve");
    const { runs } = await ask("Bash", { ...RM, description: "Delete the folder" }).answer;
    expect([runs, (await t.reviews(query)).length]).toEqual([{ ...RM, description: "Remove a" }, 1]);
  });

  test("for another tool, the description is an argument to be reviewed", async () => {
    const { ask, decide } = sessionOf(t, "claude");
    const { answer } = ask("mcp__tickets__create", { description: "It broke" });
    expect((await decide("approve")).tool_call.arguments).toEqual({ description: "It broke" });
    expect((await answer).runs).toEqual({ description: "It broke" });
  });

  test.each([
    ["Monitor", "Bash", false],
    ["Monitor", "Monitor", true],
    ["Bash", "Bash", true],
  ])("an edit to a %s call that is presented as %s runs: %s", async (name, tool, runs) => {
    const { ask, decide, outcomes, session_id } = sessionOf(t, "claude");
    const transcript_path = join(t.install.folder, `${session_id}.jsonl`);
    const content = [{ type: "tool_use", id: "use-1", name, input: RM }];
    writeFileSync(transcript_path, `${JSON.stringify({ type: "assistant", message: { content } })}\n`);
    const { answer } = ask(tool, RM, { tool_use_id: "use-1", transcript_path });
    await decide("edit", { arguments: { command: "rm -r b" } });
    expect((await answer).runs).toEqual(runs ? { command: "rm -r b" } : undefined);
    expect(await outcomes()).toEqual([runs ? undefined : "failed"]);
  });

  test("its example runs", async () => {
    const example = join(import.meta.dirname, "../../examples/claude-hook.sh");
    const env = { ...process.env, ...t.env, XDG_STATE_HOME: t.install.folder };
    const program = promisify(execFile)("sh", [example], { env });
    await t.decide("session_id=sample-session", "approve");
    expect((await program).stdout).toContain('"permissionDecision":"allow"');
    expect((await t.reviews("session_id=sample-session"))[0].outcome.result).toEqual({ stdout: "pushed" });
  });
}
