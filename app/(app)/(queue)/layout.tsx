import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SplitView } from "@/components/queue/split-view";
import { readWholeTurns } from "@/lib/reviews/queries/read-whole-turns";
import { requireUser } from "@/web/signed-in";

/** The split view writes the title, which has a live count in it. */
export const metadata: Metadata = { title: null };

export default async function QueueLayout({ children }: { children: ReactNode }) {
  const user = await requireUser("review.read");
  return (
    <SplitView user={user} firstPage={await readWholeTurns(user, {})}>
      {children}
    </SplitView>
  );
}
