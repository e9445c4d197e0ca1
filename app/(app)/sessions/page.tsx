import type { Metadata } from "next";
import { requireUser } from "@/app/session";
import { SessionScreen } from "@/components/session/session-screen";

export const metadata: Metadata = { title: "Session" };

export default async function SessionPage() {
  await requireUser("review.follow");
  return <SessionScreen />;
}
