import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ok, standIn, withHoldshort } from "../holdshort";
import { HOSTS } from "./hosts.mjs";
import { PROMPT } from "./model.mjs";
import { startHost } from "./start-host";

const t = withHoldshort();

async function start(host, turns, options = {}) {
  const { name, env } = await t.addAgent();
  const query = `agent=${name}`;
  return {
    ...(await startHost(host, turns, { ...options, folder: t.install.folder, env: { ...env, ...options.env } })),
    query,
    decide: (type, fields) => t.decide(query, type, fields),
    endings: async () => (await t.reviews(query)).map(({ status, outcome }) => outcome?.status ?? status),
  };
}

const payloadOf = async ({ id }) => ok(await t.manager.get(`/reviews/${id}`)).payload;
const edit = (args) => ["edit", { arguments: args }];
/** So that the host does not end while its subagent is at work. */
const untilThereIs = (file) => `for i in $(seq 300); do [ -e ${file} ] && break; sleep 0.1; done`;

describe.each(Object.values(HOSTS))("$package", (host) => {
  test("approve, edit, reject, answer and a command that fails", async () => {
    const commands = ["touch approved", "touch original", "touch rejected", "touch answered", "exit 3"];
    const run = await start(
      host,
      commands.map((command) => [host.shell(command)]),
    );
    const first = await run.decide("approve", { note: "Last one today." });
    await run.decide(...edit({ command: "touch edited" }));
    await run.decide("reject", { note: "Keep it as it is." });
    await run.decide("answer", { answer: "It is there already." });
    await run.decide(...edit({ command: "exit 4" }));
    const { left, main } = await run.ended;
    expect(left).toEqual(["approved", "edited"]);
    expect(main).toMatch(/Last one today.*touch edited.*Keep it as it is.*It is there already.*exit 4/);
    expect(await run.endings()).toEqual(["succeeded", "succeeded", "rejected", "succeeded", "failed"]);
    expect((await payloadOf(first)).messages).toEqual([{ role: "user", content: PROMPT }]);
  });

  test("an MCP tool that is edited, that fails, and that loses an argument", async () => {
    const calls = [{ amount: 5 }, { amount: -1 }, { amount: 6, currency: "CHF" }];
    const run = await start(
      host,
      calls.map((args) => [host.pay(args)]),
      { hasBank: true },
    );
    await run.decide(...edit({ amount: 7 }));
    await run.decide("approve");
    await run.decide(...edit({ amount: 6 }));
    const { left, main } = await run.ended;
    const merges = host === HOSTS.gemini;
    expect(left).toEqual(merges ? ["paid-7-EUR"] : ["paid-6-EUR", "paid-7-EUR"]);
    expect(main).toMatch(/from 5 to 7.*bank said no/);
    expect(await run.endings()).toEqual(["succeeded", "failed", merges ? "failed" : "succeeded"]);
  });

  test("a subagent's call is gated, and its review names the subagent", async () => {
    const subagentTurns = [[host.shell("touch original")]];
    const turns = [[host.delegate("Help out.")], [host.shell(untilThereIs("edited"))], [host.shell("true")]];
    const run = await start(host, turns, { subagentTurns });
    const asked = [];
    while (asked.length < 4) {
      const [review] = await t.pending(run.query);
      const isOfSubagent = review.tool_call.arguments.command === "touch original";
      asked.push([isOfSubagent, (await payloadOf(review)).agent_id.includes("subagent")]);
      ok(await t.manager.decide(review, ...(isOfSubagent ? edit({ command: "touch edited" }) : ["approve"])));
    }
    expect((await run.ended).left).toEqual(["edited"]);
    expect(asked.sort()).toEqual([...Array(3).fill([false, false]), [true, true]]);
  });

  test.each([
    ["the server is down", async () => ({ env: { HOLDSHORT_URL: await standIn() } }), /could not be reached/],
    ["the key is not set", () => ({ env: { HOLDSHORT_API_KEY: "" } }), /Set HOLDSHORT_API_KEY/],
    ["nobody decides in time", () => ({ change: (text) => text.replace("--timeout 600", "--timeout 5") }), /Repeat/],
    ["the command is missing", () => ({ change: (text) => text.replace("holdshort-agent", "missing") }), /not found/],
    [
      "the hook is killed",
      () => ({ change: (text) => text.replace(/holdshort-agent \S+ --timeout 600/, "sh -c 'kill -9 $$'") }),
      /hook/i,
    ],
  ])("nothing runs when %s", async (_, options, told) => {
    const run = await start(host, [[host.shell("touch original")]], await options());
    expect(await run.ended).toMatchObject({ left: [], main: expect.stringMatching(told) });
  });

  test.skipIf(host === HOSTS.gemini)("nothing runs when the host times the hook out", async () => {
    const change = (text) => text.replace(/(timeout"?(:| =)) 600/, "$1 2");
    const run = await start(host, [[host.shell("touch original")]], { change });
    expect(await run.ended).toMatchObject({ left: [], main: expect.stringMatching(/timed out|hook failed/i) });
  });
});

describe("Claude Code's own tools", () => {
  test("Monitor runs the edited command", async () => {
    const args = { command: "touch original", description: "Watch", timeout_ms: 5000 };
    const run = await start(HOSTS.claude, [[{ name: "Monitor", args }], [HOSTS.claude.shell(untilThereIs("edited"))]]);
    const review = await run.decide(...edit({ command: "touch edited", timeout_ms: 5000 }));
    await run.decide("approve");
    expect([review.tool_call.name, (await run.ended).left]).toEqual(["Monitor", ["edited"]]);
  });

  test("NotebookEdit is gated, and Read is not", async () => {
    const cells = [{ id: "a", cell_type: "markdown", metadata: {}, source: "first" }];
    const files = { "project/n.ipynb": JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 }) };
    const path = () => join(run.project, "n.ipynb");
    const args = (new_source) => ({ notebook_path: path(), cell_id: "a", new_source });
    const turns = [
      () => [{ name: "Read", args: { file_path: path() } }],
      () => [{ name: "NotebookEdit", args: args("original") }],
      () => [{ name: "NotebookEdit", args: args("rejected") }],
    ];
    const run = await start(HOSTS.claude, turns, { files });
    await run.decide(...edit(args("edited")));
    await run.decide("reject", { note: "Enough." });
    await run.ended;
    expect(String(JSON.parse(readFileSync(path(), "utf8")).cells[0].source)).toBe("edited");
    expect(await run.endings()).toEqual(["succeeded", "rejected"]);
  });
});

describe("Codex's own tools", () => {
  const patch = (line) => `*** Begin Patch\n*** ${line}\n*** End Patch`;
  const adding = (file) => patch(`Add File: ${file}\n+text`);

  test("a patch is edited, one inside a command has one review, and one that fails is recorded", async () => {
    const run = await start(HOSTS.codex, [
      [{ name: "apply_patch", args: adding("original") }],
      [HOSTS.codex.shell(`apply_patch <<'END'\n${adding("inside")}\nEND`)],
      [{ name: "apply_patch", args: patch("Delete File: missing") }],
    ]);
    await run.decide(...edit({ command: adding("edited") }));
    await run.decide("approve");
    await run.decide("approve");
    expect((await run.ended).left).toEqual(["edited", "inside"]);
    expect(await run.endings()).toEqual(["succeeded", "succeeded", "failed"]);
  });

  test.each([true, false])("the model cannot type into an approved shell, with tty %s", async (tty) => {
    const typing = (heard) => ({
      session_id: Number(/session ID (\d+)/.exec(heard)?.[1] ?? 1),
      chars: "touch typed\n",
    });
    const run = await start(HOSTS.codex, [
      [{ name: "exec_command", args: { cmd: "sleep 2; sh", tty, yield_time_ms: 250 } }],
      (heard) => [{ name: "write_stdin", args: { ...typing(heard), yield_time_ms: 3000 } }],
    ]);
    await run.decide("approve");
    expect(await run.ended).toMatchObject({ left: [], main: expect.stringMatching(/write_stdin failed/) });
  });
});

test("Gemini CLI writes the edited file, and the model is told", async () => {
  const run = await start(HOSTS.gemini, [[{ name: "write_file", args: { file_path: "original", content: "text" } }]]);
  await run.decide(...edit({ file_path: "edited", content: "text" }));
  expect(await run.ended).toMatchObject({ left: ["edited"], main: expect.stringMatching(/Do not try the original/) });
  expect(await run.endings()).toEqual(["succeeded"]);
});
