import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sessionOf } from "./play";

export function codexCases(t) {
  test("an edit to more than the command does not run, since Codex would ignore the rest", async () => {
    const { ask, decide, outcomes } = sessionOf(t, "codex");
    const { answer } = ask("Bash", { command: "rm -r a" });
    await decide("edit", { arguments: { command: "rm -r a", workdir: "/tmp" }, note: "Only there." });
    expect([(await answer).denied, await outcomes()]).toEqual([
      expect.stringMatching(/workdir.*Only there/),
      ["failed"],
    ]);
  });

  test("a command's outcome comes from the transcript, at the end of the turn if not before", async () => {
    const { ask, decide, outcomes, send, session_id } = sessionOf(t, "codex");
    const transcript_path = join(t.install.folder, `${session_id}.jsonl`);
    const call = ask("Bash", { command: "make" }, { transcript_path });
    await decide("approve");
    await call.finish({ text: "All is well." });
    expect(await outcomes()).toEqual([undefined]);
    const item = { id: call.input.tool_use_id, status: "failed", exit_code: 3 };
    writeFileSync(transcript_path, JSON.stringify({ payload: { type: "item_completed", item } }));
    expect([await send({ hook_event_name: "Stop" }), await outcomes()]).toEqual([{ code: 0, reply: {} }, ["failed"]]);
  });

  test("a patch inside a command needs no review of its own only if a person approved that command", async () => {
    const { ask, decide, outcomes } = sessionOf(t, "codex");
    const outer = ask("Bash", { command: "apply_patch PATCH" });
    await decide("approve");
    await outer.answer;
    const patch = (parent_tool_use_id) => ask("apply_patch", { command: "PATCH" }, { parent_tool_use_id });
    await patch(outer.input.tool_use_id).finish({ text: "Done." });
    const stray = patch("another");
    await decide("reject", { note: "Not this." });
    expect([(await stray.answer).runs, await outcomes()]).toEqual([undefined, ["succeeded", undefined]]);
  });
}
