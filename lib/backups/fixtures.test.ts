import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readMigrations } from "@/db/migrate";
import { audit, channels } from "@/db/schema";
import { signInWithPassword } from "@/lib/accounts/sign-in";
import { seal } from "@/lib/audit/chain/seal";
import { verifyChain } from "@/lib/audit/chain/verify";
import { digest } from "@/lib/base/digest";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { valuesOf } from "@/lib/notifications/channels/read-channels";
import { remaskStored } from "@/lib/reviews/core/remask";
import { clientFor } from "@/test/api";
import { countRows } from "@/test/backups/sample-extras";
import { AWKWARD, SAMPLE_ADMIN, SAMPLE_SECRET } from "@/test/backups/sample-install";
import { call, ok, refusal } from "@/test/client";
import { withRuntime } from "@/test/database";
import { checkBackup } from "./read";
import { restoreBackup } from "./restore";

const releases = readdirSync("test/backups").flatMap((name) => /^(.*)\.backup$/.exec(name)?.[1] ?? []);

describe.each(releases)("the backup of release %s", (release) => {
  withRuntime({ secret: SAMPLE_SECRET });
  const held = JSON.parse(readFileSync(`test/backups/${release}.json`, "utf8"));
  const [agent, manager] = [clientFor(held.key), clientFor(held.token)];

  test("opens, with every review as it was posted", async () => {
    const migrations = readMigrations("db/migrations");
    await restoreBackup(COMMAND_LINE, await checkBackup(`test/backups/${release}.backup`, SAMPLE_SECRET), {
      migrations,
    });
    for (const { status, ...review } of Object.values(held.reviews)) {
      expect(await agent.read(review)).toMatchObject({ ...review, status: status === "decided" ? "pending" : status });
      expect(digest((await agent.get(`/reviews/${review.id}/payload`)).text)).toBe(review.checksum);
    }
    expect((await agent.get(`/reviews/${held.reviews.awkward.id}`)).text).toContain(AWKWARD);
    const { rows = {} } = held;
    expect(await countRows(Object.keys(rows))).toEqual(rows);
  });

  test("has its whole audit chain, which goes on", async () => {
    const { db } = runtime();
    expect(await verifyChain(COMMAND_LINE, [held.head])).toMatchObject({ ok: true, rows: held.head.position });
    await seal();
    expect(await verifyChain(COMMAND_LINE, [held.head])).toMatchObject({ ok: true, rows: await db.$count(audit) });
  });

  test("has no audit row that reads as damaged, and its calls are found by their values", async () => {
    expect((await manager.get("/audit/export")).text).not.toContain("audit.damaged");
    await remaskStored();
    const unsearched = await runtime().db.$client`
      select from reviews where kind = 'checkpoint' and purged_at is null and searched_values is null`;
    expect(unsearched).toHaveLength(0);
    const found = async (q) => ok(await manager.get(`/audit?q=${q}&action=review.created`)).items;
    // Only the proposal held this amount.
    expect(await found("pay+90")).toContainEqual(expect.objectContaining({ review_id: held.reviews.edited.id }));
    expect(await found("sample-password")).toEqual([]);
  });

  test("works: its password, policy, channel, halts and resume tokens", async () => {
    expect(await signInWithPassword(SAMPLE_ADMIN)).toBeTruthy();
    expect(await agent.create(call("drop_ledger", { again: true }))).toMatchObject({ status: "rejected" });
    const [channel] = await runtime().db.select().from(channels);
    expect(valuesOf(channel).secret).toMatch(/^whsec_/);
    expect(refusal(await agent.post(call("pay", {}, { task_id: "tool_failure-rejected" })))).toBe("409 task_halted");
    const { edited } = held.reviews;
    ok(await manager.decide(await manager.read(edited), "approve"));
    expect((await agent.resume(edited)).text).toContain('"arguments":{"amount":10.10}');
  });
});
