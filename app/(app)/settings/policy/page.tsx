import type { Metadata } from "next";
import { PolicyScreen } from "@/components/policy/policy-screen";
import { listUsers } from "@/lib/accounts/list-users";
import { listAgentNames } from "@/lib/agents/list-names";
import { exportPolicy } from "@/lib/policy/versions";
import { requireUser } from "@/web/signed-in";

export const metadata: Metadata = { title: "Policy" };

export default async function PolicyPage() {
  const admin = await requireUser("install.configure");
  const [inForce, users, agents] = await Promise.all([exportPolicy(admin), listUsers(admin), listAgentNames()]);
  return <PolicyScreen userId={admin.id} inForce={inForce} users={users} agents={agents} />;
}
