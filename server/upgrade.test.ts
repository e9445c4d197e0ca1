import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { dropSchema, listTables, namesIn } from "@/db/catalog";
import { applyWithin, readMigrations } from "@/db/migrate";
import { advanceSequences, loadRows } from "@/lib/backups/load";
import { checkBackup } from "@/lib/backups/read";
import { splitMigrations } from "@/lib/backups/restore";
import { runtime } from "@/lib/base/runtime";
import { findSignedInUser } from "@/lib/credentials/sign-ins";
import { SAMPLE_ADMIN, SAMPLE_SECRET } from "@/test/backups/sample-install";
import { apiClient, ok } from "@/test/client";
import { withRuntime } from "@/test/database";
import { newInstall } from "@/test/install";

withRuntime({ secret: SAMPLE_SECRET });

/** Makes the database as 0.1.0 left it, with a browser signed in. Unlike a restore, this migrates and reopens nothing. */
async function installFirstRelease(signInId) {
  const backup = await checkBackup("test/backups/0.1.0.backup");
  const migrations = readMigrations("db/migrations");
  const names = namesIn(migrations);
  await runtime().db.transaction(async ({ $client: sql }) => {
    await dropSchema(sql, names);
    await applyWithin(sql, splitMigrations(backup, migrations).had);
    await loadRows(sql, backup, await listTables(sql, names));
    await advanceSequences(sql, backup.sequences);
    await sql`update reviews set deadline = now() + interval '1 hour' where status = 'pending'`;
    await sql`
      insert into sign_ins (id, user_id, method, expires_at)
      select ${signInId}, id, 'password', now() + interval '1 day' from users where email = ${SAMPLE_ADMIN.email}`;
  });
}

test("an install of 0.1.0 upgrades in place, with its pending reviews, sign-ins, keys and chain", async () => {
  const held = JSON.parse(readFileSync("test/backups/0.1.0.json", "utf8"));
  const signInId = crypto.randomUUID();
  await installFirstRelease(signInId);
  const install = await newInstall({
    embedded: true,
    env: { DATABASE_URL: runtime().databaseUrl, HOLDSHORT_SECRET: SAMPLE_SECRET },
  });
  const { url } = await install.serve();
  const [agent, manager] = [held.key, held.token].map((credential) => apiClient(url, credential));

  expect(await findSignedInUser(signInId)).toMatchObject({ email: SAMPLE_ADMIN.email, role: "admin" });
  for (const review of Object.values(held.reviews).filter(({ status }) => status === "pending"))
    expect(await agent.read(review)).toMatchObject({ ...review, version: 1, reopening: null });
  const { awkward } = held.reviews;
  ok(await manager.decide({ ...awkward, version: 1 }, "approve"));
  expect((await agent.resume(awkward)).text).toContain("9007199254740993");

  // Five rejections have this note, and two of those reviews still halt their tasks.
  expect(await install.runJson(["erase", "Not this week"])).toMatchObject({
    purged: 3,
    open: 2,
    kept: { audit_rows: 5 },
  });
  const verdict = await install.runJson(["audit", "verify"]);
  expect([verdict.ok, verdict.rows > held.head.position]).toEqual([true, true]);
}, 120_000);
