import { useQueryClient } from "@tanstack/react-query";
import { useAction } from "@/components/forms/use-action";
import { argumentNames, GRANT_STATUS } from "@/components/labels/grant-words";
import { ReviewLink } from "@/components/labels/review-link";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Time } from "@/components/ui/time";
import { AgentLine } from "@/components/values/agent-text";
import type { Grant } from "@/lib/grants/types";
import { revokeGrantAction } from "@/web/actions/sessions";
import { RunLink } from "./run-link";

export function GrantRow({ grant, mayDecide }: { grant: Grant; mayDecide: boolean }) {
  const { id, status, review, vary, used, calls } = grant;
  const client = useQueryClient();
  const { run, pending, failure } = useAction();
  const isActive = status === "active";
  return (
    <li className="flex flex-wrap items-center justify-between gap-3 px-4 py-3">
      <div className="min-w-0 flex-1 basis-64 space-y-0.5 wrap-anywhere">
        <p className="flex flex-wrap items-center gap-x-2">
          <AgentLine text={review.title} className="font-medium" />
          {!isActive && <Badge>{GRANT_STATUS[status]}</Badge>}
        </p>
        <p>
          <AgentLine text={vary.length ? `With any ${argumentNames(vary)}` : "With the same arguments"} />, in the run{" "}
          <RunLink agent={grant.agent} id={grant.session_id} reviewId={review.id} />
        </p>
        <p className="text-muted">
          Given by <AgentLine text={grant.by.name} /> with <ReviewLink {...review} />, <Time at={grant.created_at} />
        </p>
        {failure && (
          <p role="alert" className="text-danger">
            {failure.message}
          </p>
        )}
      </div>
      <p className="tabular-nums sm:text-right">
        {used} of {calls} used
        {isActive && (
          <span className="block text-muted">
            Ends <Time at={grant.expires_at} />
          </span>
        )}
      </p>
      {mayDecide && isActive && (
        <Button
          pending={pending}
          aria-label={`Revoke the grant of review #${review.number}`}
          onClick={() =>
            run(async () => {
              const result = await revokeGrantAction(id);
              await client.invalidateQueries({ queryKey: ["grants"] });
              return result;
            })
          }
        >
          Revoke
        </Button>
      )}
    </li>
  );
}
