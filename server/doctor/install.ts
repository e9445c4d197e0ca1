import { hasEnabledAdmin } from "@/lib/accounts/users";
import { runtime } from "@/lib/base/runtime";
import { passwordsAreOn } from "@/lib/credentials/password-switch";
import { unguardedTables } from "@/lib/install/inspect-database";
import { type Backlog, readBacklog } from "@/lib/install/read-backlog";
import { type Finding, ok, problem, warning } from "./finding";

/** A running server is at most a second or two behind. */
const BEHIND_SECONDS = 30;

async function checkAdmin(): Promise<Finding> {
  if (await hasEnabledAdmin(runtime().db)) return ok("admin", "There is an admin.");
  const fix = passwordsAreOn()
    ? "Open the link that `holdshort start` prints, or run `holdshort user add EMAIL --role admin`."
    : "Have someone from an admin group in HOLDSHORT_OIDC_GROUPS sign in.";
  return warning("admin", "There is no enabled admin.", fix);
}

async function checkAuditGuard(): Promise<Finding> {
  const tables = await unguardedTables();
  if (!tables.length) return ok("audit_guard", "The database keeps the audit history append-only.");
  const statements = tables.map((table) => `ALTER TABLE ${table} ENABLE ALWAYS TRIGGER ${table}_is_append_only;`);
  return problem(
    "audit_guard",
    `The trigger that keeps ${tables.join(" and ")} append-only is off or gone.`,
    `Run \`${statements.join(" ")}\`, or create it again from db/migrations. Then run \`holdshort audit verify\`.`,
  );
}

/** With no server, this work is bound to be behind, and the next start catches up. */
function checkPace(check: string, seconds: number, what: string, serving: boolean): Finding {
  if (seconds < BEHIND_SECONDS) return ok(check, "Nothing is behind.");
  const detail = `${what} for ${Math.round(seconds)} seconds.`;
  return serving
    ? problem(check, detail, 'Look for "failure" in the log, and in pg_stat_activity for a long transaction to end.')
    : warning(check, `${detail} Only a running server does that.`, "Run `holdshort start`.");
}

function checkDeliveries({ failingChannels, waitingDeliveries }: Backlog): Finding {
  if (!failingChannels) return ok("deliveries", "No channel is failing.");
  const detail = `Failing channels: ${failingChannels}. Deliveries that wait: ${waitingDeliveries}.`;
  return warning("deliveries", detail, "Open Settings, Channels, which shows each one's last error.");
}

/** For a database that is up to date. */
export async function* checkInstall(serving: boolean): AsyncGenerator<Finding> {
  yield await checkAdmin();
  yield await checkAuditGuard();
  const backlog = await readBacklog(runtime().db);
  yield checkPace("sealing", backlog.sealingLagSeconds, "An audit row has waited to be sealed", serving);
  yield checkPace("deadlines", backlog.overdueSeconds, "A review has waited to be timed out", serving);
  yield checkDeliveries(backlog);
}
