import type { Metadata } from "next";
import { SessionScreen } from "@/components/session/session-screen";
import { can } from "@/lib/base/permissions";
import { requireUser } from "@/web/signed-in";

export const metadata: Metadata = { title: "Session" };

export default async function SessionPage() {
  const user = await requireUser("review.follow");
  return <SessionScreen mayDecide={can(user, "review.decide")} />;
}
