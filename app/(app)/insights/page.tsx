import type { Metadata } from "next";
import { InsightsPage } from "@/components/insights/insights-page";
import { listAgentNames } from "@/lib/agents/list-names";
import { can } from "@/lib/base/permissions";
import { requireUser } from "@/web/signed-in";

export const metadata: Metadata = { title: "Insights" };

export default async function Insights() {
  const user = await requireUser("insights.read");
  return <InsightsPage agents={await listAgentNames()} isAdmin={can(user, "install.configure")} />;
}
