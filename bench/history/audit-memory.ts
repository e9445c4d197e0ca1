import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Install } from "@/test/server";
import { memoryMb } from "../measure";

/** Runs a command that must succeed. Gives its result, and the most memory that it had. */
async function watch<Result>(install: Install, args: string[]): Promise<[Result, number]> {
  const command = install.launch([...args, "--json"]);
  let peak = 0;
  // A process that has just ended reports no memory.
  for (; command.running(); await sleep(20)) peak = memoryMb(command.pid).peak || peak;
  const { code, stdout, stderr } = await command.ended;
  if (code !== 0) throw new Error(`holdshort ${args.join(" ")} ended with ${code}: ${stderr || stdout}`);
  return [JSON.parse(stdout), peak];
}

/** The peak megabytes of exporting the whole audit, of verifying it, and of verifying the export. */
export async function measureAuditMemory(install: Install): Promise<{ rows: number; peakMb: Record<string, number> }> {
  const file = join(install.folder, "audit.jsonl");
  try {
    const [{ public_key }, exported] = await watch<{ public_key: string }>(install, ["audit", "export", file]);
    const [{ rows }, verified] = await watch<{ rows: number }>(install, ["audit", "verify"]);
    const [, offline] = await watch(install, ["audit", "verify", "--file", file, "--public-key", public_key]);
    return { rows, peakMb: { "audit export": exported, "audit verify": verified, "audit verify --file": offline } };
  } finally {
    rmSync(file, { force: true });
  }
}
