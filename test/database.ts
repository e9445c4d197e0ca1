import { randomBytes } from "node:crypto";
import { afterAll, beforeAll, inject } from "vitest";
import { closeRuntime, openRuntime } from "@/lib/base/runtime";
import { createDatabase } from "./create-database";

/** Gives the calling test file a migrated database of its own and an open runtime. Returns the lines logged. */
export function withRuntime(options = {}) {
  const logged = [];
  let database;
  beforeAll(async () => {
    database = await createDatabase(inject("migrated"));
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
