import { migrate } from "@/db/migrate";
import { createDatabase } from "./create-database";
import { providePostgres } from "./postgres";

/** Migrates one database, of which each test file gets a copy. */
export default async function setup(project) {
  const stop = await providePostgres();
  const template = await createDatabase();
  await migrate(template.url, "db/migrations");
  project.provide("migrated", template.name);
  return () => template.drop().finally(stop);
}
