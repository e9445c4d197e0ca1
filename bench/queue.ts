import { openSql } from "@/db/sql";
import { copyReview } from "@/test/backlog";
import { signIn } from "@/test/sign-in";
import { checkpoint } from "./checkpoint";
import { byTurns, medianMs } from "./measure";
import { type Figure, round } from "./report";
import { openStage } from "./stage";

const READS = {
  "A queue read": "",
  "A search for a common word": "q=refund",
  "A search for a rare word": "q=zeppelin",
  "A search that finds nothing": "q=xylophone",
};

async function withPending(count: number) {
  const stage = await openStage();
  const sql = openSql(String(stage.install.databaseUrl));
  await copyReview(sql, (await stage.post(checkpoint())).id, count - 2);
  await stage.post({ ...checkpoint(), session_id: "zeppelin" });
  await sql`analyze`.finally(() => sql.end());
  const browse = await signIn(stage.server.url, await stage.install.addUser("operator"));
  async function get(path: string): Promise<void> {
    const reply = await browse(path);
    if (!reply.ok) throw new Error(`${path} answered ${reply.status}.`);
    await reply.text();
  }
  return { ...stage, get };
}

/** What the queue page asks for, with few and with many reviews pending. */
export async function* measureQueue(): AsyncGenerator<Figure> {
  const stages = { few: await withPending(500), many: await withPending(50_000) };
  try {
    for (const [what, query] of Object.entries(READS)) {
      const { few, many } = await byTurns(stages, ({ get }) => medianMs(() => get(`/api/ui/queue?${query}`), 20), 7);
      yield {
        measure: `${what}, with 50,000 pending`,
        result: `${round(many)} ms, which is ${round(many / few)} times the ${round(few)} ms with 500`,
        goal: "3 times or less",
        met: many <= 3 * few,
      };
    }
  } finally {
    for (const stage of Object.values(stages)) await stage.close();
  }
}
