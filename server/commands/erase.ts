import { createInterface } from "node:readline/promises";
import { buffer } from "node:stream/consumers";
import { decodeText } from "@/lib/base/input/decode-text";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { truncate } from "@/lib/base/text";
import { describeErasure, describeKept, PLACE_NAMES } from "@/lib/erasure/describe";
import { erase } from "@/lib/erasure/erase";
import type { Erasure, Holder } from "@/lib/erasure/types";
import { Failure } from "@/server/process/failure";
import { inColumns } from "./columns";
import { type OutputFlags, requireInstall, withInstall } from "./with-install";

function listOf(holders: Holder[], count: number): string[] {
  const rows = holders.map(({ number, status, agent, title, found_in }) => [
    `  #${number}`,
    status,
    agent,
    truncate(title, 60),
    found_in.map((place) => PLACE_NAMES[place]).join(", "),
  ]);
  return count === 0 ? [] : [inColumns(rows), ...(count > rows.length ? [` and ${count - rows.length} more`] : [])];
}

const describe = (result: Erasure): string =>
  [
    describeErasure(result),
    ...listOf(result.purged_reviews, result.purged),
    ...describeKept(result),
    ...listOf(result.open_reviews, result.open),
  ].join("\n");

async function confirm(preview: Erasure, signal: AbortSignal): Promise<void> {
  console.error(describe(preview));
  const terminal = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const answer = await terminal
    .question("This cannot be undone. Erase? [y/N] ", { signal })
    .finally(() => terminal.close());
  if (!/^y(es)?$/i.test(answer.trim())) throw new Failure("Nothing was erased.");
}

export async function eraseText(text: string, flags: OutputFlags & { dryRun?: boolean; yes?: boolean }) {
  requireInstall();
  const match = text === "-" ? decodeText(await buffer(process.stdin), "The text") : text;
  return withInstall(
    flags,
    async ({ stopping }) => {
      const run = (options = {}) => erase(COMMAND_LINE, { match, ...options }, stopping);
      if (flags.dryRun) return run({ dry_run: true });
      if (flags.yes || text === "-" || !process.stdin.isTTY) return run();
      const preview = await run({ dry_run: true });
      if (preview.purged + preview.other_records === 0) return preview;
      await confirm(preview, stopping);
      return run({ at_most: preview.purged });
    },
    describe,
  );
}
