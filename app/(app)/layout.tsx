import type { ReactNode } from "react";
import { signOutAction } from "@/app/(public)/actions";
import { requireUser } from "@/app/session";
import { Shell } from "@/components/shell/shell";

export default async function SignedInLayout({ children }: { children: ReactNode }) {
  return (
    <Shell user={await requireUser()} signOut={signOutAction}>
      {children}
    </Shell>
  );
}
