import type { Metadata } from "next";
import { Agents } from "@/components/settings/agents";
import { listAgents } from "@/lib/agents/list-agents";
import { requireUser } from "@/web/signed-in";

export const metadata: Metadata = { title: "Agents" };

export default async function AgentsPage() {
  return <Agents agents={await listAgents(await requireUser("install.configure"))} />;
}
