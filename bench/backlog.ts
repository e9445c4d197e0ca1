import { setTimeout as sleep } from "node:timers/promises";
import { openSql } from "@/db/sql";
import { copyReview } from "@/test/backlog";
import { checkpoint } from "./checkpoint";
import { timeMs } from "./measure";
import { type Figure, round } from "./report";
import { openStage } from "./stage";

const PENDING = 50_000;
const AT_ONCE = 2000;
/** While a change is worked off, one deadline passes every tenth of a second. */
const PROBES = 50;
const GOAL_MS = 2000;

const figure = (what: string, ms: number, goal = true): Figure => ({
  measure: `50,000 pending: ${what}`,
  result: `${round(ms / 1000)} s`,
  ...(goal && { goal: "2 s or less", met: ms <= GOAL_MS }),
});

export async function* measureBacklog(): AsyncGenerator<Figure> {
  const stage = await openStage();
  const { install, server } = stage;
  const sql = openSql(String(install.databaseUrl));
  const [first, second] = [await install.addUser("operator"), await install.addUser("operator")];

  const staffWith = (...members: { email: string }[]) => {
    const queues = [{ name: "refunds", members: members.map(({ email }) => email) }];
    const rules = [{ name: "refunds", effect: "review", queue: "refunds" }];
    return install.runJson(["policy", "apply", "-"], { input: JSON.stringify({ queues, rules }) });
  };
  async function noneLeft(where: string, values: unknown[] = []): Promise<void> {
    while ((await sql.unsafe(`select from reviews where status = 'pending' and ${where} limit 1`, values)).length)
      await sleep(250);
  }

  /** Makes reviews fall due from now on, and gives how late the latest of them expired, by its audit row. */
  async function latenessMs(count = PROBES, apartMs = 100): Promise<number> {
    const rows = await sql`
      update reviews set deadline = now() + interval '0.2 s' + place * ${apartMs}::int * interval '1 ms'
      from (
        select id, row_number() over () as place
        from (select id from reviews where status = 'pending' order by number desc limit ${count}) as newest
      ) as chosen
      where reviews.id = chosen.id returning reviews.id`;
    const ids = rows.map(({ id }) => id);
    await noneLeft("id = any ($1::uuid[])", [ids]);
    const [late] = await sql`
      select extract(epoch from max(audit.at - deadline)) * 1000 as ms
      from reviews join audit on review_id = reviews.id and action = 'review.expired'
      where reviews.id = any (${ids}::uuid[])`;
    return Number(late?.ms);
  }

  try {
    await staffWith(first, second);
    await sleep(1000);
    await copyReview(sql, (await stage.post(checkpoint())).id, PENDING + AT_ONCE + 5 * PROBES);
    await sql`analyze`;

    await staffWith(first);
    yield figure("the latest deadline after a policy is applied", await latenessMs());
    await server.stop();
    await server.start();
    yield figure("the latest deadline after a restart", await latenessMs());
    yield figure("the latest of 2,000 deadlines that pass at one instant", await latenessMs(AT_ONCE, 0));

    await staffWith();
    yield figure("the latest deadline while all of them escalate for want of people", await latenessMs());
    yield figure("from SIGTERM until the server has ended, in the middle of that", await timeMs(server.stop));

    await sql`
      update reviews set deadline = now() - interval '1 hour'
      where id in (select id from reviews where status = 'pending' order by number desc offset ${PROBES})`;
    await server.start();
    const started = performance.now();
    yield figure("the latest new deadline after a restart that finds all of them overdue", await latenessMs());
    await noneLeft("deadline < now()");
    yield figure("from that restart until none is overdue", performance.now() - started, false);
  } finally {
    await sql.end();
    await stage.close();
  }
}
