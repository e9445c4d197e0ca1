import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sessionOf } from "./play";

export function geminiCases(t) {
  test("an edit that removes an argument does not run, and the model is given the call to make", async () => {
    const { ask, decide, outcomes } = sessionOf(t, "gemini");
    const { answer } = ask("mcp_files_remove", { path: "a", recursive: true });
    await decide("edit", { arguments: { path: "a" } });
    expect((await answer).denied).toMatch(/\{"path":"a"\}.*recursive/);
    expect(await outcomes()).toEqual(["failed"]);
  });

  test.each([
    ["Output: no\nExit Code: 3\nProcess Group PGID: 7", "failed"],
    ["Output: (empty)\nSignal: 9\nProcess Group PGID: 7", "failed"],
    ["Command was automatically cancelled because it exceeded the timeout", "failed"],
    ["Output: a log\nExit Code: 3\nthe end\nProcess Group PGID: 7", "succeeded"],
  ])("a command that ends with %j has %s", async (text, status) => {
    const { ask, decide, outcomes } = sessionOf(t, "gemini");
    const { finish } = ask("run_shell_command", { command: "make", description: "Build" });
    await decide("approve");
    await finish({ text: `<untrusted_context>\n${text}\n</untrusted_context>` });
    expect(await outcomes()).toEqual([status]);
  });

  test("the model hears of an edit though the outcome cannot be sent, and one that it could not hear of does not run", async () => {
    const { ask, decide } = sessionOf(t, "gemini");
    const { finish } = ask("pay", { amount: 1 });
    await decide("edit", { arguments: { amount: 2 } });
    expect(await finish({ text: "Paid." }, { env: { HOLDSHORT_URL: "" } })).toMatch(/from 1 to 2/);
    const { answer } = ask("pay", { amount: 1 }, {}, { env: { XDG_STATE_HOME: import.meta.filename } });
    await decide("edit", { arguments: { amount: 2 } });
    expect((await answer).denied).toMatch(/could not be kept/);
  });

  test("a subagent is known by its transcript, and takes no approval that may be another's", async () => {
    const { ask, decide, payloadOf, session_id } = sessionOf(t, "gemini");
    const transcript_path = join(t.install.folder, "main.jsonl");
    const toolCalls = [{ name: "pay", args: { amount: 1 }, status: "scheduled" }];
    mkdirSync(join(t.install.folder, session_id));
    const names = [];
    for (const subagent of [null, "a1", "a2"]) {
      if (subagent)
        writeFileSync(join(t.install.folder, session_id, `${subagent}.jsonl`), JSON.stringify({ toolCalls }));
      const { child, answer } = ask("pay", { amount: 1 }, { transcript_path });
      await t.pending(`session_id=${session_id}`);
      // Killed, so that its approval is left for the next one to find.
      child.kill("SIGKILL");
      await answer;
      names.push((await payloadOf(await decide("approve"))).agent_id);
    }
    expect(names).toEqual(["Gemini CLI", "Gemini CLI subagent a1", expect.stringContaining("one of a1, a2")]);
  });
}
