import type { ReactNode } from "react";
import { Shell } from "@/components/shell/shell";
import { signOutAction } from "@/web/actions/entry";
import { requireUser } from "@/web/signed-in";

export default async function SignedInLayout({ children }: { children: ReactNode }) {
  return (
    <Shell user={await requireUser()} signOut={signOutAction}>
      {children}
    </Shell>
  );
}
