import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { DeadEnd } from "@/components/accounts/dead-link";
import { isSsoRefusal, SSO_REFUSALS } from "@/lib/accounts/sso/types";

export const metadata: Metadata = { title: "Sign-in refused" };

export default async function RefusedPage({ searchParams }: { searchParams: Promise<{ reason?: unknown }> }) {
  const { reason } = await searchParams;
  if (!isSsoRefusal(reason)) redirect("/sign-in");
  return <DeadEnd {...SSO_REFUSALS[reason]} />;
}
