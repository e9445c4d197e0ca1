import type { ReactNode } from "react";
import { requireUser } from "@/app/session";
import { SplitView } from "@/components/queue/split-view";
import { readQueue } from "@/lib/reviews/read-queue";

export default async function QueueLayout({ children }: { children: ReactNode }) {
  const user = await requireUser("review.read");
  return (
    <SplitView user={user} firstPage={await readQueue(user, { view: "open" })}>
      {children}
    </SplitView>
  );
}
