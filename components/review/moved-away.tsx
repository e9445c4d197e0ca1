import { ArrowRight, Forward } from "lucide-react";
import { useEffect, useRef } from "react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { useWorkspace } from "@/components/workspace/workspace";

/** `queue` is known only where the user's own edit or move sent the review there. */
export function MovedAway({ number, queue }: { number: number; queue?: string }) {
  const { next, search } = useWorkspace();
  const message = useRef<HTMLDivElement>(null);
  useEffect(() => message.current?.focus(), []);
  return (
    <div ref={message} tabIndex={-1} role="status" className="h-full">
      <EmptyState
        icon={Forward}
        level={1}
        title={queue ? `Review #${number} is now with ${queue}` : `Review #${number} has left your queues`}
        className="h-full"
        action={
          <ButtonLink variant="primary" href={`/${next ? `reviews/${next.id}` : ""}${search}`}>
            {next ? "Next review" : "Go to the queue"}
            <ArrowRight aria-hidden />
          </ButtonLink>
        }
      >
        {queue
          ? "Your change is saved, and nothing runs until they decide. You are not in that queue, so you no longer see the review."
          : "It has moved to a queue that you are not a member of, or you were taken off its queue."}
      </EmptyState>
    </div>
  );
}
