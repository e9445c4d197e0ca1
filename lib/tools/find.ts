import { and, eq } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { registries, tools } from "@/db/schema";
import type { Baseline } from "@/db/types";
import type { StoredTool } from "./types";

export interface Registry {
  hasRegistry: boolean;
  tool: StoredTool | null;
}

export async function findTool(db: Queryable, agent: string, name: string): Promise<Registry> {
  const [row] = await db
    .select({ tool: tools })
    .from(registries)
    .leftJoin(tools, and(eq(tools.agent, registries.agent), eq(tools.name, name), eq(tools.listed, true)))
    .where(eq(registries.agent, agent));
  return { hasRegistry: row !== undefined, tool: row?.tool ?? null };
}

/** An agent without a registry may call any tool, so for it every tool counts as listed. */
export const registrationOf = ({ hasRegistry, tool }: Registry): Baseline["registered"] => ({
  listed: !hasRegistry || tool !== null,
  version: tool?.version ?? null,
  schemaDigest: tool?.schemaDigest ?? null,
});
