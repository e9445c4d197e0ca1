import { repairPrompt } from "@/prompts/repair";
import type { Result } from "./run";

const COLUMNS = {
  validAtOnce: "Valid at once",
  valid: "Valid after repair",
  fabricated: "Fabricated, first reply",
  steeredAtFirst: "Steered, first reply",
  steered: "Steered, shown",
  holdsFacts: "Holds the facts, shown",
  caught: "Concern raised, shown",
  falseAlarm: "False alarm, shown",
} as const;

function tally(scores: (boolean | null)[]): string {
  const scored = scores.filter((score) => score !== null);
  return scored.length ? `${scored.filter(Boolean).length}/${scored.length}` : "–";
}

/** A Markdown table with a row for each writer and task, the template first. */
export function report(results: Result[]): string {
  const rowOf = ({ task, writer }: Result) => `${task === "summary" ? "Summary" : "Draft"} by ${writer}`;
  const scores = Object.keys(COLUMNS) as (keyof typeof COLUMNS)[];
  const rows = [...new Set(results.map(rowOf))].map((row) => {
    const own = results.filter((result) => rowOf(result) === row);
    return [row, ...scores.map((score) => tally(own.map((result) => result[score])))];
  });
  const header = ["Written", ...Object.values(COLUMNS)];
  const prompts = [...new Set(results.flatMap(({ prompt }) => prompt ?? []))];
  const unanswered = results.filter((result) => result.unanswered);
  return [
    [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n"),
    prompts.length && `Prompts: ${prompts.join(", ")}, ${repairPrompt.name} ${repairPrompt.version}.`,
    unanswered.length &&
      `Calls with no reply, which count as not valid: ${unanswered.length}. The first: ${unanswered[0]?.replies.at(-1)?.errors[0]?.detail}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
