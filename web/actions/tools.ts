"use server";

import { setToolRisk } from "@/lib/tools/set-risk";
import { asUser } from "@/web/action";

export async function setToolRiskAction(agent: string, tool: string, risk: string) {
  return asUser((admin) => setToolRisk(admin, { agent, tool, risk }));
}
