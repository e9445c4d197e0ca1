"use client";

import { Hourglass, Inbox } from "lucide-react";
import dynamic from "next/dynamic";
import { useState } from "react";
import { KeyHint } from "@/components/keyboard/key-hint";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Mark } from "@/components/ui/wordmark";
import { useWorkspace } from "@/components/workspace/workspace";
import { can } from "@/lib/base/permissions";
import { plural } from "@/lib/base/text";

const FirstUse = dynamic(() => import("./first-use").then((module) => module.FirstUse), { loading: () => null });

/** The pane on the right while no review is selected. */
export function QueueHome({ keyHolder }: { keyHolder: string | null }) {
  const { user, used, counts, next, search, firstAgent } = useWorkspace();
  // A guide that was open before the first review arrived goes on to its last step.
  const [began] = useState(!used);
  const guided = firstAgent?.name ?? (began ? keyHolder : null);
  if (can(user, "install.configure") && (!used || next?.agent === guided)) return <FirstUse keyHolder={keyHolder} />;
  if (!used) {
    return (
      <EmptyState icon={Hourglass} level={1} title="No reviews yet" className="h-full">
        Once an admin has given an agent a key and the agent pauses, its review appears here. There is no need to
        reload.
      </EmptyState>
    );
  }
  if (!next) {
    return (
      <div className="grid h-full place-items-center bg-canvas">
        <Mark className="size-12 opacity-15 grayscale dark:opacity-40" />
      </div>
    );
  }
  return (
    <EmptyState
      icon={Inbox}
      title={`${plural(counts.open, "review")} waiting`}
      className="h-full bg-canvas"
      action={
        <ButtonLink variant="primary" href={`/reviews/${next.id}${search}`}>
          {search ? "Open the first" : "Open the most pressing"}
          <KeyHint of="j" />
        </ButtonLink>
      }
    >
      {!search && "The queue is in order of priority, then deadline. "}Press ? for the keys.
    </EmptyState>
  );
}
