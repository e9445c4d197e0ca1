import { expect, test } from "vitest";
import { readAddress } from "./address";
import { isPooled } from "./client";
import { openSql } from "./sql";

const read = (rest) => readAddress(`postgres://app:sample@${rest}`, {});
const UNVERIFIED = { rejectUnauthorized: false };

test.each([
  [
    "db.example.com/app?sslmode=require&channel_binding=require",
    { config: { ssl: UNVERIFIED }, mustBindChannel: true },
  ],
  ["db.example.com:6543/app?pgbouncer=true&connection_limit=1", { pooled: true, hosts: [{ port: 6543 }] }],
  ["db.example.com/app?sslmode=no-verify", { config: { ssl: UNVERIFIED }, tlsIsOptional: false }],
  [
    "one:1,[::1]:2/app?target_session_attrs=read-write",
    {
      hosts: [
        { host: "one", port: 1 },
        { host: "::1", port: 2 },
      ],
    },
  ],
  ["/app?host=/cloudsql/project:region:db", { hosts: [{ host: "/cloudsql/project:region:db" }] }],
])("a provider's string is read: %s", (rest, expected) => {
  expect(read(rest)).toMatchObject(expected);
  expect(read(rest).settings).toEqual({});
});

test("the system's authorities are trusted only together with the host's name", () => {
  const { config, tlsIsOptional } = read("db.example.com/app?sslrootcert=system&options=endpoint%3Dsample");
  expect([config.ssl, tlsIsOptional]).toEqual([{}, false]);
});

test.each([
  ["db/app?sslmode=sample", "sslmode must be one of"],
  ["db:99999/app", "a port must be"],
  ["db/app?sslmode=verify-ca", "needs sslrootcert"],
  ["db/app?sslrootcert=no-such-file", "cannot be read"],
])("a fault is named: %s", (rest, cause) => {
  expect(() => read(rest)).toThrow(cause);
});

test("of several hosts the first that answers is used, and pgbouncer=true is believed", async () => {
  const { host } = new URL(process.env.TEST_DATABASE_URL);
  const url = `${process.env.TEST_DATABASE_URL.split("?")[0].replace(host, `127.0.0.1:1,${host}`)}?pgbouncer=true`;
  const sql = openSql(url);
  expect(await sql`select 1 as one`.finally(() => sql.end())).toEqual([{ one: 1 }]);
  expect(await isPooled(url)).toBe(true);
});
