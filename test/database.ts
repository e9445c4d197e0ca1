import { randomBytes } from "node:crypto";
import postgres from "postgres";
import { afterAll, beforeAll, inject } from "vitest";
import { migrate } from "@/db/migrate";
import { closeRuntime, openRuntime } from "@/lib/runtime";

async function asSuperuser(statement) {
  const client = postgres(inject("postgresUrl"), { max: 1, onnotice: () => {} });
  await client.unsafe(statement).finally(() => client.end());
}

/** An empty database on the test run's PostgreSQL. */
export async function createDatabase() {
  const name = `test_${randomBytes(8).toString("hex")}`;
  await asSuperuser(`create database ${name}`);
  const url = new URL(inject("postgresUrl"));
  url.pathname = `/${name}`;
  return { url: url.href, drop: () => asSuperuser(`drop database ${name} with (force)`) };
}

/** Gives the calling test file a migrated database of its own and an open runtime. Returns the lines logged. */
export function withRuntime(options = {}) {
  const logged = [];
  let database;
  beforeAll(async () => {
    database = await createDatabase();
    await migrate(database.url, "db/migrations");
    openRuntime({
      databaseUrl: database.url,
      secret: randomBytes(32).toString("hex"),
      publicUrl: "http://127.0.0.1:3000",
      rateLimit: 100_000,
      logTo: { write: (line) => logged.push(JSON.parse(line)) },
      ...options,
    });
  });
  afterAll(async () => {
    await closeRuntime();
    await database?.drop();
  });
  return logged;
}
