"use server";

import { asUser } from "@/app/action";
import { setToolRisk } from "@/lib/tools/set-risk";

export async function setToolRiskAction(agent: string, tool: string, risk: string) {
  return asUser((admin) => setToolRisk(admin, { agent, tool, risk }));
}
