import type { Metadata } from "next";
import { SessionScreen } from "@/components/session/session-screen";
import { requireUser } from "@/web/signed-in";

export const metadata: Metadata = { title: "Session" };

export default async function SessionPage() {
  await requireUser("review.follow");
  return <SessionScreen />;
}
