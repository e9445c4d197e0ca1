import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { runtime } from "@/lib/runtime";

const PATIENCE_MS = 3000;

export function databaseAnswers(): Promise<boolean> {
  const answered = runtime()
    .db.execute(sql`select 1`)
    .then(
      () => true,
      () => false,
    );
  return Promise.race([answered, sleep(PATIENCE_MS, false, { ref: false })]);
}
