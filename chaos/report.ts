import { availableParallelism, cpus } from "node:os";
import { isComplete, type Verdict } from "./checks";
import { type History, SCENARIOS } from "./history";

const SHOWN_VIOLATIONS = 5;

const figure = (count: number) => count.toLocaleString("en");
const listed = (counts: [string, number][]) => counts.map(([name, count]) => `${name}: ${figure(count)}`).join("; ");
const table = (head: string[], rows: string[][]) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

/** Markdown, as docs/evidence.md has it. */
export function report(history: History, verdicts: Verdict[], seconds: { driving: number; draining: number }): string {
  const { cycles, notices } = history;
  const distinct = new Set(notices.map(({ id }) => id)).size;
  const ofKind = (name: string) => cycles.filter(({ scenario }) => scenario === name).length;
  const figures = [
    ["Seed", String(history.seed)],
    ["Machine", `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.versions.node}`],
    ["Time", `${seconds.driving.toFixed(0)} s, then ${seconds.draining.toFixed(0)} s for the last notices`],
    ["Cycles completed", `${figure(cycles.filter(isComplete).length)} of ${figure(cycles.length)}`],
    ["Kinds", listed(SCENARIOS.map((name) => [name, ofKind(name)]))],
    ["Calls run", figure(cycles.flatMap(({ runs }) => runs).length)],
    ["Faults", listed(Object.entries(history.faults))],
    ["Replies", listed(Object.entries(history.replies))],
    ["Audit rows", figure(history.audit.length)],
    ["Notices", `${figure(distinct)}, and ${figure(notices.length - distinct)} repeats`],
  ];
  const results = verdicts.map(({ claim, violations }) => [claim, figure(violations.length)]);
  const examples = verdicts.flatMap(({ name, violations }) =>
    violations.slice(0, SHOWN_VIOLATIONS).map((violation) => `- ${name}: ${violation}`),
  );
  return [table(["Figure", "Value"], figures), table(["Check", "Violations"], results), examples.join("\n")]
    .join("\n\n")
    .trim();
}
