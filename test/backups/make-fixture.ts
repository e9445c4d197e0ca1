// `npm run backup-fixture` writes this release's backup, which every later release must open, and what it holds.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { migrate, readMigrations } from "@/db/migrate";
import { seal } from "@/lib/audit/chain/seal";
import { newestHead } from "@/lib/audit/chain/stored-heads";
import { createBackup } from "@/lib/backups/create";
import { claimDatabase } from "@/lib/base/keyring/claim-database";
import { otherInstallSecrets } from "@/lib/base/keyring/install-secrets";
import { closeRuntime, openRuntime, runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { rotateInstallSecret } from "@/lib/install/rotate-install-secret";
import { joinCluster } from "@/server/postgres/cluster";
import { withLifetime } from "@/server/process/lifetime";
import { addExtras } from "./sample-extras";
import { fillInstall, SAMPLE_SECRET } from "./sample-install";

const migrationsFolder = "db/migrations";
const name = `test/backups/${JSON.parse(readFileSync("package.json", "utf8")).version}`;

await withLifetime(async ({ defer }) => {
  const folder = mkdtempSync(join(tmpdir(), "holdshort-fixture-"));
  defer(() => rmSync(folder, { recursive: true, force: true }));
  const { url: databaseUrl, leave } = await joinCluster(folder);
  defer(leave);
  await migrate(databaseUrl, migrationsFolder);
  const logTo = { write() {} };
  openRuntime({
    databaseUrl,
    secret: "the first sample secret",
    publicUrl: "http://127.0.0.1:3000",
    rateLimit: 100_000,
    logTo,
  });
  defer(closeRuntime);
  await claimDatabase();

  const { reviews, ...credentials } = await fillInstall();
  const rows = await addExtras(credentials);
  await seal();
  otherInstallSecrets().offered = () => [SAMPLE_SECRET];
  await rotateInstallSecret(COMMAND_LINE, SAMPLE_SECRET);
  await seal();
  const facts = Object.entries(reviews).map(([label, { id, number, kind, status, checksum, resume_token }]) => [
    label,
    { id, number, kind, status, checksum, resume_token },
  ]);
  const held = { ...credentials, rows, head: await newestHead(runtime().db), reviews: Object.fromEntries(facts) };
  const { bytes } = await createBackup(COMMAND_LINE, `${name}.backup`, {
    migrations: readMigrations(migrationsFolder),
  });
  writeFileSync(`${name}.json`, `${JSON.stringify(held, null, 2)}\n`);
  console.log(`Wrote ${name}.backup (${bytes} bytes) and ${name}.json.`);
});
