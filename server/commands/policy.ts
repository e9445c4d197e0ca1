import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { plural } from "@/lib/base/text";
import { type Applied, applyPolicy } from "@/lib/policy/apply";
import { EXAMPLES } from "@/lib/policy/examples";
import { describeIssue, readPolicy } from "@/lib/policy/read";
import { DIFFERENCE_TYPES, type DifferenceType, type DryRun, type PolicyIssue } from "@/lib/policy/types";
import { exportPolicy } from "@/lib/policy/versions";
import { testPolicy } from "@/lib/policy/vet";
import { dryRunPolicy } from "@/lib/reviews/queries/dry-run";
import { Failure, reasonOf } from "@/server/process/failure";
import { type OutputFlags, withInstall } from "./with-install";

async function readFile(file: string): Promise<Buffer> {
  try {
    return file === "-" ? await buffer(process.stdin) : readFileSync(file);
  } catch (error) {
    throw new Failure(`Cannot read ${file}: ${reasonOf(error)}.`);
  }
}

const DIFFERENCES: Record<DifferenceType, string> = {
  overruled: "would pass, although a person rejected, edited or answered them",
  unreviewed: "would pass without a person",
  denied: "would be denied",
  reviewed: "would go to a person",
  rerouted: "would get another queue, risk, number of approvals or need for a passkey",
};

const withWarnings = (lines: string[], warnings: PolicyIssue[]) =>
  [...lines, ...warnings.map((warning) => `Warning: ${describeIssue(warning)}`)].join("\n");

function describeChanges(changes: DryRun["changes"]): string[] {
  const lines = (["queues", "rules"] as const).flatMap((section) => {
    const { added, removed, changed, reordered } = changes[section];
    const each = (verb: string, names: string[]) =>
      names.map((name) => `  ${verb} the ${section.slice(0, -1)} ${JSON.stringify(name)}`);
    const order = reordered ? [`  reorder the ${section}`] : [];
    return [...each("add", added), ...each("change", changed), ...each("remove", removed), ...order];
  });
  return lines.length > 0
    ? ["Nothing was applied. This policy would:", ...lines]
    : ["Nothing was applied. This policy would change no rule and no queue."];
}

function describeDryRun({ changes, tried, differences, warnings }: DryRun): string {
  const counts = DIFFERENCE_TYPES.filter((type) => differences[type].count > 0).map(
    (type) => `  ${differences[type].count} ${DIFFERENCES[type]}`,
  );
  const lead = `It was compared with the one in force on ${plural(tried, "past review")}.`;
  const fresh = warnings.filter(({ standing }) => !standing);
  const old = warnings.filter(({ standing }) => standing).map((warning) => `As before: ${describeIssue(warning)}`);
  return [withWarnings([...describeChanges(changes), lead, ...counts], fresh), ...old].join("\n");
}

function describeApplied({ version, changed, warnings }: Applied): string {
  const result = changed
    ? `Version ${version} of the policy is in force.`
    : `Nothing has changed. Version ${version} stays in force.`;
  return withWarnings([result], warnings);
}

export async function apply(file: string, flags: OutputFlags & { dryRun?: boolean }) {
  // A fault in the file is reported without waiting for the database.
  const { source } = readPolicy(await readFile(file));
  if (flags.dryRun) return withInstall(flags, () => dryRunPolicy(COMMAND_LINE, source), describeDryRun);
  return withInstall(flags, () => applyPolicy(COMMAND_LINE, source), describeApplied);
}

/** Either form can be applied again as it is. */
export function print(flags: OutputFlags) {
  return withInstall(
    flags,
    async () => {
      const { source, document } = await exportPolicy(COMMAND_LINE);
      return flags.json ? document : source.replace(/\n$/, "");
    },
    String,
  );
}

export async function test(file: string, flags: OutputFlags) {
  const result = await testPolicy(readPolicy(await readFile(file)));
  const lead = result.tests
    ? `The policy is valid, and passes its ${plural(result.tests, "test")}.`
    : "The policy is valid. It has no tests.";
  console.log(flags.json ? JSON.stringify(result) : withWarnings([lead], result.warnings));
}

export function printExample(name: string) {
  const example = EXAMPLES.find((each) => each.name === name);
  if (!example)
    throw new Failure(`There is no example "${name}". There are: ${EXAMPLES.map((each) => each.name).join(", ")}.`);
  process.stdout.write(example.source);
}
