import { and, eq, inArray } from "drizzle-orm";
import { registries, tools } from "@/db/schema";
import type { Issue, Level } from "@/db/types";
import type { ToolChange } from "@/lib/audit/actions/agents";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { refuseFields } from "@/lib/base/errors";
import type { Json } from "@/lib/base/json/value";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { truncate } from "@/lib/base/text";
import { endGrantsOfTools } from "@/lib/grants/end";
import { maskText } from "@/lib/masking/mask";
import { highest } from "@/lib/payloads/envelope";
import { presentTools } from "./list";
import { MAX_TOOLS, readTools } from "./read-tools";
import type { RegisteredTool, StoredTool } from "./types";

type DeclaredTool = StoredTool & { declaredRisk: Level | null };

const AUDITED_FIELDS = {
  version: "version",
  description: "description",
  schema: "schemaDigest",
  risk: "risk",
  declared_risk: "declaredRisk",
  read_only_hint: "readOnlyHint",
} as const;

const excerpt = (value: string | boolean | null) => (value === null ? null : truncate(maskText(String(value)), 300));

/** Only a declaration that is higher than the one before counts, so an admin's lowering outlasts the agent's restarts. */
function declare(tool: StoredTool, was?: DeclaredTool): DeclaredTool {
  const rises = !was || highest([tool.risk, was.declaredRisk]) !== was.declaredRisk;
  return { ...tool, declaredRisk: tool.risk, risk: rises ? highest([tool.risk, was?.risk]) : was.risk };
}

function changesOf(was: DeclaredTool, now: DeclaredTool): ToolChange[] {
  return Object.entries(AUDITED_FIELDS)
    .filter(([, key]) => was[key] !== now[key])
    .map(([field, key]) => ({ tool: now.name, field, was: excerpt(was[key]), now: excerpt(now[key]) }));
}

/** Replaces the agent's registry, or with `keepOthers` only the tools that are named. No tool's risk ever falls. */
export async function registerTools(
  actor: Actor,
  body: Json,
  { keepOthers = false } = {},
): Promise<{ tools: RegisteredTool[]; warnings: Issue[] }> {
  authorize(actor, "tool.register");
  const agent = actor.name;
  const { tools: sent, warnings } = await readTools(body);
  const named = (names: string[]) => and(eq(tools.agent, agent), inArray(tools.name, names));

  return runtime().db.transaction(async (tx) => {
    const created = await tx.insert(registries).values({ agent }).onConflictDoNothing().returning();
    // Calls of one agent take turns, so that none loses a tool or leaves half a list.
    await tx.select().from(registries).where(eq(registries.agent, agent)).for("update");
    const rows = await tx.select().from(tools).where(eq(tools.agent, agent));
    const before = new Map(rows.map((row) => [row.name, row]));

    const next = sent.map((tool) => declare(tool, before.get(tool.name)));
    const names = new Set(next.map(({ name }) => name));
    const added = next.filter(({ name }) => !before.get(name)?.listed);
    const others = rows.filter((row) => row.listed && !names.has(row.name));
    const removed = keepOthers ? [] : others.map(({ name }) => name);
    const listed = keepOthers ? [...others, ...next] : next;
    if (listed.length > MAX_TOOLS) {
      const detail = `At most ${MAX_TOOLS} tools, with the ${others.length} others in the registry`;
      throw refuseFields("invalid_request", "The request is not valid", [{ pointer: "/tools", detail }]);
    }
    const changed = next.flatMap((tool) => {
      const was = before.get(tool.name);
      return was?.listed ? changesOf(was, tool) : [];
    });

    const touched = new Set([...added.map(({ name }) => name), ...changed.map(({ tool }) => tool)]);
    if (touched.size) {
      await tx.delete(tools).where(named([...touched]));
      await tx.insert(tools).values(next.filter(({ name }) => touched.has(name)).map((tool) => ({ ...tool, agent })));
    }
    if (removed.length) {
      await tx.update(tools).set({ listed: false, description: null, inputSchema: null }).where(named(removed));
    }
    if (created.length || touched.size || removed.length) {
      await recordAudit(tx, actor, {
        action: "tools.registered",
        data: {
          count: listed.length,
          added: added.map(({ name, version, risk }) => ({ name, version, risk })),
          removed,
          changed,
        },
      });
    }
    if (touched.size || removed.length) await endGrantsOfTools(tx, actor, agent, [...touched, ...removed]);
    return { tools: presentTools(listed), warnings };
  });
}
