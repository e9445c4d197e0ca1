import type { Metadata } from "next";
import { Tools } from "@/components/tools/tools";
import { listAgentNames } from "@/lib/agents/list-names";
import { readRegistry } from "@/lib/tools/read-registry";
import { requireUser } from "@/web/signed-in";

export const metadata: Metadata = { title: "Tools" };

export default async function ToolsPage({ searchParams }: { searchParams: Promise<{ agent?: unknown }> }) {
  const admin = await requireUser("install.configure");
  const [agents, query] = await Promise.all([listAgentNames(), searchParams]);
  const agent = agents.find((name) => name === query.agent) ?? agents[0];
  return <Tools agents={agents} registry={agent === undefined ? null : await readRegistry(admin, agent)} />;
}
