import Link from "next/link";
import { useAction } from "@/components/forms/use-action";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Td } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { AgentLine } from "@/components/values/agent-text";
import { plural } from "@/lib/base/text";
import type { ListedDelivery } from "@/lib/notifications/types";
import { retryDeliveryAction } from "@/web/actions/deliveries";
import { noticeName, STATES } from "./words";

export function DeliveryRow({ delivery }: { delivery: ListedDelivery }) {
  const { id, channel, recipient, review, state, attempts, detail, reason } = delivery;
  const { run, pending, failure } = useAction();
  const isPutOff = state === "retrying" || (state === "queued" && reason === "digest");

  const reader = (
    <div className="wrap-anywhere">
      {channel.name}
      {recipient && <div className="text-xs text-muted">{recipient}</div>}
    </div>
  );
  const progress = (
    <div className="space-y-1 text-xs wrap-anywhere text-muted">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
        {attempts > 0 && <span>{plural(attempts, "attempt")}</span>}
        {isPutOff && (
          <span>
            Due <Time at={delivery.due_at} />
          </span>
        )}
      </div>
      {detail && <div>{detail}</div>}
      {failure && (
        <div role="alert" className="text-danger">
          {failure.message}
        </div>
      )}
    </div>
  );

  return (
    <tr className="align-top">
      <Td className="max-md:w-full">
        <div className="flex flex-wrap items-baseline gap-x-2">
          <span className="font-medium">{noticeName(delivery)}</span>
          <Time at={delivery.created_at} className="text-xs text-muted" />
        </div>
        {review && (
          <Link
            href={`/reviews/${review.id}`}
            prefetch={false}
            className="line-clamp-2 py-1 text-xs wrap-anywhere text-muted underline underline-offset-2 hover:text-ink"
          >
            #{review.number} <AgentLine text={review.title} />
          </Link>
        )}
        <div className="mt-1 space-y-1.5 md:hidden">
          {reader}
          {progress}
        </div>
      </Td>
      <Td className="max-md:hidden">{reader}</Td>
      <Td className="max-md:hidden">{progress}</Td>
      <Td className="text-right max-md:pl-0">
        {delivery.can_retry && (
          <Button pending={pending} onClick={() => run(() => retryDeliveryAction(id))}>
            Retry
          </Button>
        )}
      </Td>
    </tr>
  );
}
