import { randomBytes } from "node:crypto";
import { openSql } from "@/db/sql";

/** Runs statements one after another, each by itself, on the server at TEST_DATABASE_URL. */
export async function administer(...statements: string[]): Promise<void> {
  const client = openSql(String(process.env.TEST_DATABASE_URL));
  try {
    for (const statement of statements) await client.unsafe(statement);
  } finally {
    await client.end();
  }
}

/** A database on that server: an empty one, or a copy of `template`. */
export async function createDatabase(template = "template1") {
  const name = `test_${randomBytes(8).toString("hex")}`;
  await administer(`create database ${name} template ${template}`);
  const url = Object.assign(new URL(String(process.env.TEST_DATABASE_URL)), { pathname: `/${name}` }).href;
  return { name, url, drop: () => administer(`drop database if exists ${name} with (force)`) };
}
