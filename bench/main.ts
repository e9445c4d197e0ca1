import { availableParallelism, cpus } from "node:os";
import { Argument, Command } from "commander";
import { openSql } from "@/db/sql";
import { providePostgres } from "@/test/postgres";
import { measureBacklog } from "./backlog";
import { measureChannels } from "./channels";
import { measureCycle } from "./cycle";
import { measureHistory } from "./history/measure";
import { measureLargePayload } from "./large-payload";
import { measureQueue } from "./queue";
import { type Figure, TABLE_HEAD, tableRow } from "./report";
import { measureRules } from "./rules";
import { measureScriptSize } from "./script-size";
import { measureStall } from "./stall/measure";
import { measureWaiters } from "./waiters";

const PARTS: Record<string, () => Promise<Figure[]> | AsyncIterable<Figure>> = {
  cycle: measureCycle,
  channels: measureChannels,
  queue: measureQueue,
  rules: measureRules,
  waiters: measureWaiters,
  backlog: measureBacklog,
  payload: measureLargePayload,
  stall: measureStall,
  script: measureScriptSize,
  history: measureHistory,
};

const { args } = new Command("npm run bench --")
  .description("Measure the production build, on a PostgreSQL of its own or on TEST_DATABASE_URL.")
  .addArgument(new Argument("[parts...]", "what to measure (default: all)").choices(Object.keys(PARTS)))
  .parse();

async function describeMachine(url: string): Promise<string> {
  const sql = openSql(url);
  const [server] = await sql`select split_part(current_setting('server_version'), ' ', 1) as version,
    current_setting('fsync') as fsync, current_setting('synchronous_commit') as commit`.finally(() => sql.end());
  const durability = `fsync ${server?.fsync}, synchronous_commit ${server?.commit}`;
  return `${availableParallelism()} cores (${cpus()[0]?.model}), Node ${process.versions.node}, PostgreSQL ${server?.version}, ${durability}`;
}

const stop = await providePostgres({ fsync: true });
try {
  console.log(`${await describeMachine(String(process.env.TEST_DATABASE_URL))}\n\n${TABLE_HEAD}`);
  for (const [name, measure] of Object.entries(PARTS)) {
    if (args.length === 0 || args.includes(name))
      for await (const figure of await measure()) console.log(tableRow(figure));
  }
} finally {
  await stop();
}
