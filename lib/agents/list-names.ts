import type { Queryable } from "@/db/client";
import { agents } from "@/db/schema";
import { runtime } from "@/lib/base/runtime";

export async function listAgentNames(db: Queryable = runtime().db): Promise<string[]> {
  const rows = await db.select({ name: agents.name }).from(agents).orderBy(agents.name);
  return rows.map(({ name }) => name);
}
