import { withLifetime } from "@/server/process/lifetime";
import { examine } from "../doctor/examine";
import type { Finding } from "../doctor/finding";
import type { OutputFlags } from "./with-install";

const describe = ({ status, check, detail, fix }: Finding) =>
  `${status.padEnd(9)}${check.padEnd(13)}${detail}${fix ? `\n${" ".repeat(22)}Fix: ${fix}` : ""}`;

export const doctor = ({ json }: OutputFlags): Promise<void> =>
  withLifetime(async (lifetime) => {
    const findings: Finding[] = [];
    for await (const finding of examine(lifetime)) {
      lifetime.stopping.throwIfAborted();
      findings.push(finding);
      if (!json) console.log(describe(finding));
    }
    const ok = findings.every(({ status }) => status !== "problem");
    if (json) console.log(JSON.stringify({ ok, findings }));
    if (!ok) process.exitCode = 1;
  });
