import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { COMMAND_LINE } from "@/lib/access/actors";
import { applyPolicy } from "@/lib/policy/apply";
import { describeIssue, readPolicy } from "@/lib/policy/read";
import { exportPolicy } from "@/lib/policy/versions";
import { Failure, reasonOf } from "../failure";
import { type OutputFlags, withInstall } from "./with-install";

async function readFile(file: string): Promise<Buffer> {
  try {
    return file === "-" ? await buffer(process.stdin) : readFileSync(file);
  } catch (error) {
    throw new Failure(`Cannot read ${file}: ${reasonOf(error)}.`);
  }
}

export async function apply(file: string, flags: OutputFlags) {
  // A fault in the file is reported without waiting for the database.
  const { source } = readPolicy(await readFile(file));
  return withInstall(
    flags,
    () => applyPolicy(COMMAND_LINE, source),
    ({ version, changed, warnings }) =>
      [
        changed
          ? `Version ${version} of the policy is in force.`
          : `Nothing has changed. Version ${version} stays in force.`,
        ...warnings.map((warning) => `Warning: ${describeIssue(warning)}`),
      ].join("\n"),
  );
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
