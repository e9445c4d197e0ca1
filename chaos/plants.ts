// Real faults, put into a live run to show that the checks see them. Each is named after the check that must fail.
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "@/test/server";
import type { Database } from "./database";

const trigger = (name: string, event: string, condition: string, change: string) => (database: Database) =>
  database.query(`
    create function ${name}() returns trigger language plpgsql as $$ begin ${change}; return new; end $$;
    create trigger ${name} before ${event} for each row when (${condition}) execute function ${name}()`);

export const PLANTS = {
  /** PostgreSQL acknowledges commits that it has not written, and crashes. */
  async lost(database) {
    await database.query("alter system set synchronous_commit = off");
    await database.query("select pg_reload_conf()");
    const [writer] = await database.query<{ pid: number }>(
      "select pid from pg_stat_activity where backend_type = 'walwriter'",
    );
    if (writer) process.kill(writer.pid, "SIGSTOP");
    await sleep(1500);
    await database.kill();
    await database.start();
  },
  /** A claim is not kept, so the next attempt wins too. */
  twice: trigger(
    "forget_claim",
    "update on reviews",
    "new.status = 'resumed'",
    "new.status = 'decided'; new.attempt_id = null; new.resumed_at = null",
  ),
  /** A rejection is stored as an approval. */
  unapproved: trigger(
    "approve_rejection",
    "update on reviews",
    "new.status = 'rejected'",
    `new.status = 'decided'; new.decision = replace(new.decision, '"reject"', '"approve"')`,
  ),
  /** What a call takes of a limit is not recorded. */
  overspent: trigger("free_of_charge", "insert on charges", "true", "new.amount = 0"),
  /** A grant's use is not counted, and its revoke is not kept. */
  overgranted: trigger("endless_grant", "update on grants", "true", "new.used = 0; new.ending = null"),
  /** A review is ended behind the product's back. */
  unaudited: (database) =>
    until(async () => {
      const first = "select id from reviews where status = 'pending' limit 1 for update";
      return (await database.query(`update reviews set status = 'expired' where id = (${first}) returning id`)).length;
    }, "a pending review"),
  /** Some notices are marked as delivered and never sent. */
  undelivered: trigger("skip_notice", "insert on deliveries", "new.number % 10 = 0", "new.state = 'delivered'"),
  /** A superuser alters a sealed audit row. */
  tampered: (database) =>
    database.query(`
      alter table audit disable trigger user;
      update audit set actor_name = 'someone else' where id = (select min(id) from audit);
      alter table audit enable trigger user`),
} satisfies Record<string, (database: Database) => Promise<unknown>>;

export type Plant = keyof typeof PLANTS;
