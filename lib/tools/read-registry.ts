import { and, eq } from "drizzle-orm";
import { registries, tools } from "@/db/schema";
import type { JsonText } from "@/db/types";
import type { Actor } from "@/lib/base/actors";
import { parseStored } from "@/lib/base/json/parse";
import { stringifyJson } from "@/lib/base/json/stringify";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { maskText } from "@/lib/masking/mask";
import { maskSchema } from "@/lib/masking/mask-schema";
import { loadSchema, whyUnreadable } from "@/lib/tools/validation/load-schema";
import type { Registry } from "./types";

function maskedFault(schema: JsonText): string | null {
  const fault = whyUnreadable(loadSchema(schema));
  return fault && maskText(fault);
}

export async function readRegistry(actor: Actor, agent: string): Promise<Registry> {
  authorize(actor, "install.configure");
  const rows = await runtime()
    .db.select({ tool: tools })
    .from(registries)
    .leftJoin(tools, and(eq(tools.agent, registries.agent), eq(tools.listed, true)))
    .where(eq(registries.agent, agent))
    .orderBy(tools.name);
  const shown = rows
    .flatMap(({ tool }) => tool ?? [])
    .map(({ name, version, description, inputSchema, risk, declaredRisk, readOnlyHint }) => ({
      name,
      version: version && maskText(version),
      description: description && maskText(description),
      input_schema: inputSchema && stringifyJson(maskSchema(parseStored(inputSchema)).value),
      unreadable: inputSchema && maskedFault(inputSchema),
      risk,
      declared_risk: declaredRisk,
      read_only_hint: readOnlyHint,
    }));
  return { agent, tools: rows.length ? shown : null };
}
