import type { Metadata } from "next";
import { InsightsPage } from "@/components/insights/insights-page";
import { can } from "@/lib/base/permissions";
import { listAgentChoices } from "@/lib/insights/health/overview";
import { requireUser } from "@/web/signed-in";

export const metadata: Metadata = { title: "Insights" };

export default async function Insights() {
  const user = await requireUser("insights.read");
  const ledQueues = can(user, "health.read") ? null : user.leads;
  return (
    <InsightsPage
      agents={await listAgentChoices(user)}
      ledQueues={ledQueues}
      isAdmin={can(user, "install.configure")}
    />
  );
}
