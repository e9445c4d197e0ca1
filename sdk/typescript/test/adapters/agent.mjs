// An agent process for the tests: node agent.mjs NAME FOLDER. It does the runs that it is sent over IPC.
import { appendFileSync, existsSync } from "node:fs";
import { register } from "node:module";
import { join } from "node:path";
import { Holdshort } from "@holdshort/sdk";
import { z } from "zod";

const [name, folder] = process.argv.slice(2);
if (name === "ai-7") register("./as-ai-7.mjs", import.meta.url);
const { drive } = await import(`./drive-${name.replace(/-\d$/, "")}.mjs`);

const schema = z.object({
  // Parsing twice, or not at all, shows in the ledger.
  amount: z
    .number()
    .refine((amount) => amount !== 13, "Not 13.")
    .overwrite((amount) => amount * 100),
  currency: z.string().default("EUR"),
});
const runs = new Map();
/** How often each run has made a preview. */
const previewed = new Map();

process.on("message", async ({ abort, framework, runId, turns, url, context, recordResult, previews, ...rest }) => {
  if (abort) return runs.get(runId).abort();
  runs.set(runId, new AbortController());
  const pay = {
    name: "pay",
    description: "Pays an amount.",
    schema,
    execute({ amount: cents, currency }) {
      const amount = cents / 100;
      if (amount < 0) throw new Error("The bank said no.");
      appendFileSync(join(folder, `${runId}.ledger`), `${JSON.stringify({ amount, currency })}\n`);
      return `Paid ${amount} ${currency}.`;
    },
  };
  async function preview({ tool, args }, runtime) {
    previewed.set(runId, (previewed.get(runId) ?? 0) + 1);
    if (previews === "failing") throw new Error("The bank is closed.");
    const title = `${tool} ${args.amount}, with a runtime of type ${typeof runtime}`;
    args.amount = 999;
    return { title };
  }
  const preconditions = () => ({ account: String(existsSync(join(folder, `${runId}.changed`))) });
  const holdshort = url && new Holdshort({ url, retryMs: 0 });
  const options = { runId, context, recordResult, preconditions, holdshort, preview: previews && preview };
  // LangGraph's ToolNode and the OpenAI SDK skip a call whose id was used before in the run, so no tool would see it.
  const reusesIds = !["langgraph", "openai-agents"].includes(framework);
  const script = turns.map((calls, turn) =>
    calls.map((args, index) => ({ id: `call_${reusesIds ? "" : turn}${index}`, args })),
  );
  const job = { ...rest, framework, folder, pay, script, options, signal: runs.get(runId).signal };
  const { told, ...reply } = await drive(job).catch((error) => ({ error: String(error) }));
  process.send({
    runId,
    ...reply,
    previewed: previewed.get(runId),
    told: told?.map((each) => (typeof each === "string" ? each : JSON.stringify(each))),
  });
});
process.on("disconnect", () => process.exit());
