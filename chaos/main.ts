import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { describeFailure } from "@/server/process/failure";
import { type Lifetime, withLifetime } from "@/server/process/lifetime";
import { addCast } from "./cast";
import { judge } from "./checks";
import { collect, drain } from "./collect";
import { drive } from "./drive";
import { FAULTS, type History } from "./history";
import { PLANTS, type Plant } from "./plants";
import { startReceiver } from "./receiver";
import { report } from "./report";
import { startStack } from "./stack";

interface Flags {
  cycles: number;
  seed: number;
  plant?: Plant[];
}

function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Expected a whole number of up to nine digits.");
  return Number(text);
}

const emptyHistory = ({ seed, cycles }: Flags): History => ({
  version: 1,
  seed,
  wanted: cycles,
  cycles: [],
  faults: Object.fromEntries(FAULTS.map((fault) => [fault, 0])) as History["faults"],
  recoveries: 0,
  strayPackets: 0,
  replies: {},
  notices: [],
  reviews: [],
  audit: [],
  chain: { whole: false, rows: 0, report: "" },
});

/** Says whether every check held. */
async function run(lifetime: Lifetime, folder: string, flags: Flags): Promise<boolean> {
  const { stopping } = lifetime;
  const history = emptyHistory(flags);
  const receiver = await startReceiver(lifetime, history);
  const stack = await startStack(lifetime, folder);
  const cast = await addCast(stack, receiver);

  console.error(`Driving at least ${flags.cycles} cycles with seed ${flags.seed} through ${stack.url}`);
  const began = performance.now();
  await drive(stack, cast, history, stopping, flags.plant);
  const driven = performance.now();
  console.error("Waiting for the last notices");
  await drain(stack, stopping);
  stopping.throwIfAborted();
  const seconds = { driving: (driven - began) / 1000, draining: (performance.now() - driven) / 1000 };

  Object.assign(history, await collect(stack));
  writeFileSync(join(folder, "history.json"), JSON.stringify(history));
  const verdicts = judge(history);
  console.log(`\n${report(history, verdicts, seconds)}\n`);
  const failed = verdicts.filter(({ violations }) => violations.length).map(({ name }) => name);
  for (const plant of flags.plant ?? [])
    console.log(`The planted fault "${plant}" was ${failed.includes(plant) ? "caught" : "NOT caught"}.`);
  return failed.length === 0;
}

const flags = new Command("npm run chaos --")
  .description("Drives two replicas behind nginx and PgBouncer through faults, and checks the recorded history.")
  .option("--cycles <count>", "how many reviews to take to their end, at least", wholeNumber, 10_000)
  .option("--seed <number>", "picks the cycles and the faults", wholeNumber, 1)
  .addOption(
    new Option("--plant <faults...>", "plants real faults, so that the run fails").choices(Object.keys(PLANTS)),
  )
  .parse()
  .opts<Flags>();

const folder = mkdtempSync(join(tmpdir(), "holdshort-chaos-"));
const passed = await withLifetime((lifetime) => run(lifetime, folder, flags)).catch((error) => {
  console.error(describeFailure(error));
  return false;
});
if (passed) rmSync(folder, { recursive: true, force: true });
else process.exitCode = 1;
console.log(passed ? "Every check held." : `The run failed. Its history, logs and database are in ${folder}`);
