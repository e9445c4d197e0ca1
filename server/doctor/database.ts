import { MIGRATIONS_FOLDER } from "@/bin/package-root";
import { OLDEST_POSTGRES, readMigrations } from "@/db/migrate";
import type { DatabaseFacts } from "@/lib/install/inspect-database";
import { codeOf, reasonOf } from "@/server/process/failure";
import { type Finding, ok, problem, warning } from "./finding";

/** What one more replica may open: its pool, its listener, its watch and its job runners. */
const CONNECTIONS_PER_REPLICA = 20;
const CLOCK_GAP_SECONDS = 5;

const FIXES: [code: RegExp, fix: string][] = [
  [/^28/, "Correct the user and password in DATABASE_URL, and check that pg_hba.conf lets this machine in."],
  [/^3D000/, "Create the database, or correct its name in DATABASE_URL."],
  [/^53100/, "Make room on the disk that PostgreSQL keeps its data on."],
  [/^53300/, "Raise max_connections, or put PgBouncer in front."],
  [/^57P03/, "Wait for PostgreSQL to finish starting or recovering."],
  [/^(ENOTFOUND|EAI_AGAIN)/, "Correct the host in DATABASE_URL."],
  [/^BAD_ADDRESS/, "Correct DATABASE_URL."],
  [/^NO_CHANNEL_BINDING/, "Have the server use TLS and scram-sha-256, or remove channel_binding from DATABASE_URL."],
  [/CERT|SSL|TLS/, "Check sslmode in DATABASE_URL. For a private authority, add sslrootcert=FILE."],
];

const WRITE_FIXES = {
  read_only: "Point DATABASE_URL at the primary, and check that default_transaction_read_only is off.",
  disk: "Make room on the disk that PostgreSQL keeps its data on, and read its log. No restart is needed.",
};

export function unreachable(error: unknown): Finding {
  const fix =
    FIXES.find(([code]) => code.test(String(codeOf(error))))?.[1] ??
    "Start PostgreSQL, or check the host and port in DATABASE_URL and any firewall or pooler on the way.";
  return problem("database", `Cannot reach the database: ${reasonOf(error)}.`, fix);
}

export function checkDatabase({ major, encoding, writeFault, settingFault }: DatabaseFacts): Finding {
  const check = "database";
  if (major < OLDEST_POSTGRES)
    return problem(check, `It runs PostgreSQL ${major}.`, `Upgrade it to ${OLDEST_POSTGRES} or later.`);
  if (encoding !== "UTF8")
    return problem(check, `Its encoding is ${encoding}.`, "Use a database that was created with ENCODING 'UTF8'.");
  if (writeFault) return problem(check, writeFault.detail, WRITE_FIXES[writeFault.cause]);
  if (settingFault)
    return problem(
      check,
      `Behind the pooler, ${settingFault.cause}.`,
      `Run ${settingFault.statement}, and restart the pooler.`,
    );
  return ok(check, `PostgreSQL ${major}.`);
}

export function checkDurability({ unsafeSettings }: DatabaseFacts): Finding {
  if (!unsafeSettings.length) return ok("durability", "A commit is on disk before it is acknowledged.");
  const names = unsafeSettings.join(" and ");
  const detail = `With ${names} off, a crash can lose a resume that was acknowledged, and a tool can run twice.`;
  return problem("durability", detail, `Turn ${names} on in PostgreSQL.`);
}

export function checkIsolation({ isolation }: DatabaseFacts): Finding {
  if (isolation === "read committed") return ok("isolation", "Statements run at read committed.");
  const detail = `Behind the pooler, single statements run at ${isolation}, so one that loses a race may have to be repeated.`;
  return warning("isolation", detail, "Set default_transaction_isolation to 'read committed' for Holdshort's role.");
}

export function checkConnections({ freeConnections }: DatabaseFacts): Finding {
  if (freeConnections >= CONNECTIONS_PER_REPLICA) return ok("connections", `${freeConnections} are free.`);
  const detail = `${Math.max(0, freeConnections)} are free, and a busy replica uses about ${CONNECTIONS_PER_REPLICA}.`;
  return warning("connections", detail, "Raise max_connections, or put PgBouncer in front.");
}

export function checkClock({ clockGapSeconds }: DatabaseFacts): Finding {
  if (clockGapSeconds < CLOCK_GAP_SECONDS) return ok("clock", "This machine and the database agree.");
  const detail = `This machine and the database are ${Math.round(clockGapSeconds)} seconds apart. Deadlines follow the database.`;
  return warning("clock", detail, "Run NTP on both.");
}

export function checkNotify(arrive: boolean, pooled: boolean): Finding {
  if (arrive) return ok("notices", "NOTIFY arrives, so a decision wakes its agent at once.");
  const cause = pooled ? "A pooler such as PgBouncer drops NOTIFY" : "NOTIFY does not arrive";
  return warning(
    "notices",
    `${cause}, so replicas poll instead. An agent that waits on another replica hears of a decision up to a second later.`,
    "Nothing is lost. To save that second, connect straight to PostgreSQL.",
  );
}

export function checkMigrations(latest: number, { mayCreate }: DatabaseFacts): Finding {
  const check = "migrations";
  const known = readMigrations(MIGRATIONS_FOLDER).map((migration) => migration.folderMillis);
  if (latest > Math.max(...known))
    return problem(check, "A newer version of Holdshort has migrated the database.", "Upgrade this copy.");
  const due = known.filter((time) => time > latest).length;
  if (due === 0) return ok(check, "The database is up to date.");
  const detail = latest ? `The database lacks ${due} of them.` : "The database has none of Holdshort's tables.";
  return mayCreate
    ? warning(check, detail, "Run `holdshort migrate`, or start the server.")
    : problem(check, `${detail} This user may not create any.`, "Make the user in DATABASE_URL the database's owner.");
}
