import { appendFileSync, writeFileSync } from "node:fs";
import { Command } from "commander";
import { readModelSettings } from "@/lib/model/settings";
import { ALL_CASES } from "./cases";
import { report } from "./report";
import { type Result, runEvals } from "./run";

function outcomeOf({ unanswered, validAtOnce, valid }: Result): string {
  if (unanswered) return "no reply";
  if (validAtOnce) return "valid";
  return valid ? "repaired" : "refused twice";
}

async function evaluate({
  only = "",
  skip,
  replies,
}: {
  only?: string;
  skip?: string;
  replies?: string;
}): Promise<void> {
  const settings = readModelSettings(process.env);
  const cases = ALL_CASES.filter(({ name }) => name.includes(only) && !(skip && name.includes(skip)));
  if (cases.length === 0) throw new Error(`No case has "${only}" in its name.`);
  if (!settings) console.error("HOLDSHORT_MODEL is not set, so only the template is scored.");
  if (replies) writeFileSync(replies, "");

  const results: Result[] = [];
  for await (const result of runEvals(cases, settings)) {
    results.push(result);
    if (replies) appendFileSync(replies, `${JSON.stringify(result)}\n`);
    if (result.prompt) console.error(`${result.task} of ${result.name}: ${outcomeOf(result)}`);
  }
  console.log(report(results));
  if (results.some(({ unanswered }) => unanswered)) process.exitCode = 1;
}

await new Command("npm run eval --")
  .description("Scores the summaries and drafts of the model in HOLDSHORT_MODEL, beside the template.")
  .option("--only <text>", "run the cases with this in their name, such as steering")
  .option("--skip <text>", "leave out the cases with this in their name, such as held-out")
  .option("--replies <file>", "write every reply, with its faults and scores, as JSON Lines")
  .action(evaluate)
  .parseAsync()
  .catch((error) => {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  });
