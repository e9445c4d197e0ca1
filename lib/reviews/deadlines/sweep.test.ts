import { sql as condition } from "drizzle-orm";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { openSql } from "@/db/sql";
import { changeUser } from "@/lib/accounts/change-user";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE, TIMEOUT } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { timeOut } from "@/lib/reviews/core/time-out";
import { shortOfStaff } from "@/lib/reviews/core/unreachable";
import { age, userClient, withApi } from "@/test/api";
import { copyReview } from "@/test/backlog";
import { call } from "@/test/client";
import { until } from "@/test/server";
import { startSweeping, sweep } from "./sweep";
import { sweepWhere } from "./sweep-where";

/** More than a sweep finds at a time. */
const MANY = 250;

const t = withApi();
const sql = (...query) => runtime().db.$client(...query);
const count = (where) => runtime().db.$count(condition`reviews`, where);
const pendingIn = (queue) => count(condition`status = 'pending' and queue = ${queue}`);
const statusOf = async (review) => (await t.agent.read(review)).status;
let desk;

beforeEach(async () => {
  await sql`update reviews set status = 'withdrawn' where status = 'pending'`;
  desk = [await userClient("operator"), await userClient("operator")];
  const rule = (tool, approvals) => ({ name: tool, when: { tool }, effect: "review", queue: "desk", approvals });
  const queues = [{ name: "desk", members: desk.map(({ email }) => email) }];
  const rules = [rule("pay", 1), rule("wire", 2), rule("merge", 9)];
  await applyPolicy(COMMAND_LINE, JSON.stringify({ queues, rules }));
});

async function backlog(tool, { overdue = false, ...rest } = {}) {
  const review = await t.agent.create(call(tool, {}, rest));
  if (overdue) await age(review, "100 hours");
  await copyReview(runtime().db.$client, review.id, MANY - 1);
  return review;
}

const disable = ({ email }) => changeUser(COMMAND_LINE, email, { disabled: true });

/** Runs these PL/pgSQL statements before each change to a review, until the test ends. */
async function beforeEachChange(statements) {
  await runtime().db.$client.unsafe(`
    create function interfere() returns trigger language plpgsql as $$ begin ${statements}; return new; end $$;
    create trigger interfere before update on reviews for each row execute function interfere()`);
  onTestFinished(() => sql`drop function interfere cascade`);
}

/** Holds what `take` locks until the returned function is called. */
async function hold(take) {
  const session = openSql(runtime().databaseUrl);
  await session`begin`;
  await take(session);
  return () => session`rollback`.finally(() => session.end());
}

test("after a change of staff, only the reviews that must move are read, and all of them move", async () => {
  await backlog("pay");
  await backlog("wire");
  // These went to the managers, who are too few as well.
  await backlog("merge");
  const toRead = async () => count(await shortOfStaff(runtime().db));
  expect(await toRead()).toBe(0);

  const own = await t.agent.create(call("pay", {}, { requested_by: desk[1].email }));
  await disable(desk[0]);
  expect(await toRead()).toBe(MANY + 1);
  await sweep();
  expect([await pendingIn("desk"), await pendingIn("managers"), await toRead()]).toEqual([MANY, 2 * MANY + 1, 0]);
  expect(await t.actions(own)).toEqual(["created", "escalated"]);
});

test("one sweep meets every deadline that has passed, each once, also beside another replica's", async () => {
  await backlog("pay", { overdue: true });
  const [{ last }] = await sql`select max(id) as last from audit`;
  await Promise.all([sweep(), sweep()]);
  expect(await pendingIn("desk")).toBe(0);
  expect(await sql`select from audit where id > ${last} and action = 'review.expired'`).toHaveLength(MANY);
});

test("a deadline that has just passed is met before those that passed long ago", async () => {
  await backlog("pay", { overdue: true });
  const fresh = await t.agent.create(call("pay", {}));
  await age(fresh, "72 hours");
  const from = t.logged.length;
  await sweep();
  expect(t.logged.slice(from, from + 25).map((line) => line.review_id)).toContain(fresh.id);
});

test("deadlines are met while the sweep of unreachable reviews is held up", async () => {
  await backlog("wire");
  const due = await t.agent.create(call("ping", {}));
  await beforeEachChange("if new.queue <> old.queue then perform pg_advisory_xact_lock(1); end if");
  const release = await hold((session) => session`select pg_advisory_xact_lock(1)`);
  await disable(desk[0]);
  const stop = startSweeping();
  await until(
    async () => (await sql`select from pg_locks where locktype = 'advisory' and objid = 1 and not granted`).length,
  );
  await age(due, "72 hours");
  await until(async () => (await statusOf(due)) === "expired");

  // The stop does not wait for the rest of the backlog, and the next start takes it up.
  await Promise.all([stop(), release()]);
  expect(await pendingIn("desk")).toBeGreaterThan(MANY / 2);
  await sweep();
  expect(await pendingIn("desk")).toBe(0);
});

test("reviews that always fail hold up no other, are logged once, and are tried again", async () => {
  const sound = await t.agent.create(call("ping", {}));
  await age(sound, "200 hours");
  await backlog("pay", { overdue: true });
  await beforeEachChange("if new.tool = 'pay' then raise exception 'sample fault' using errcode = '22000'; end if");
  const from = t.logged.length;
  await sweep();
  expect(await statusOf(sound)).toBe("expired");
  await sweep();
  expect(t.logged.slice(from).filter(({ msg }) => msg === "failure")).toHaveLength(MANY);

  await sql`alter table reviews disable trigger interfere`;
  await sweep();
  expect(await pendingIn("desk")).toBe(0);
});

test("a locked review holds up no other, and is not forgotten", async () => {
  const locked = await backlog("wire");
  const release = await hold((session) => session`select from reviews where id = ${locked.id} for update`);
  await disable(desk[0]);
  await sweep();
  expect(await pendingIn("desk")).toBe(1);
  await release();
  await sweep();
  expect(await pendingIn("desk")).toBe(0);
});

test("a full disk ends a sweep with one failure, and not one for each review", async () => {
  await backlog("pay", { overdue: true });
  await beforeEachChange("raise exception 'sample fault' using errcode = 'disk_full'");
  const swept = sweepWhere(TIMEOUT, condition`status = 'pending'`, (review, db) => timeOut(db, review));
  await expect(swept).rejects.toMatchObject({ code: "53100" });
});
