import { readFileSync } from "node:fs";

/** PostgreSQL's own last word on why it failed. */
export function lastComplaint(log: string): string {
  const lines = readFileSync(log).subarray(-8192).toString().trim().split("\n");
  const line = lines.findLast((text) => /FATAL:|PANIC:|error:/.test(text)) ?? lines.at(-1);
  return line?.replace(/^.*?(FATAL|PANIC|error): +/, "") || "it gave no reason";
}
