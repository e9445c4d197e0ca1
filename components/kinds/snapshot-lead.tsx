import { CopyButton } from "@/components/ui/copy-button";
import { Fact, Facts } from "@/components/ui/facts";
import { AgentLine } from "@/components/values/agent-text";
import { formatCount, plural } from "@/lib/base/text";
import type { SnapshotContent } from "@/lib/payloads/types";
import type { ReviewHead } from "@/lib/reviews/types";
import { LeadCard, Meter, Prose } from "./parts";

const NEARLY_FULL = 0.9;

function ContextUse({ used, left }: { used: number | null; left: number | null }) {
  const words = [
    used !== null && `${formatCount(used)} tokens used`,
    left !== null && `${formatCount(left)} left`,
  ].filter(Boolean);
  const share = used !== null && left !== null && used + left > 0 ? used / (used + left) : null;
  return (
    <Fact label="Context">
      {words.length > 0 && (
        <div className="max-w-80 space-y-1">
          <p>{`${share === null ? "" : `${Math.floor(share * 100)}% full: `}${words.join(", ")}`}</p>
          {share !== null && <Meter share={share} className={share >= NEARLY_FULL ? "bg-warning" : "bg-control"} />}
        </div>
      )}
    </Fact>
  );
}

export function SnapshotLead({ content, review }: { content: SnapshotContent; review: ReviewHead }) {
  const usage = content.context_window_usage;
  const unverified = content.partial_results.filter((result) => result.needs_verification).length;
  return (
    <LeadCard
      label={content.raw ? "The handoff, from the agent's raw context" : "The handoff, as the agent describes it"}
    >
      <Prose text={content.state_summary} className="text-base" />
      <Facts>
        <Fact label="Goes to">
          <AgentLine text={review.to_agent ?? `${review.agent}, the sender`} />
        </Fact>
        <Fact label="To verify">
          {unverified > 0 && <span className="text-warning">{plural(unverified, "result")}</span>}
        </Fact>
        <ContextUse used={usage.tokens_used} left={usage.tokens_remaining} />
        <Fact label="Checksum">
          <span className="flex items-start gap-1">
            <span className="min-w-0 font-mono text-xs/5 break-all">{review.checksum}</span>
            <CopyButton text={review.checksum} label="Copy the checksum" className="-my-0.5" />
          </span>
        </Fact>
      </Facts>
    </LeadCard>
  );
}
