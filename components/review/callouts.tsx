import Link from "next/link";
import { useState } from "react";
import { ReviewLink } from "@/components/labels/review-link";
import { StaleFields } from "@/components/labels/stale-fields";
import { StopCallout } from "@/components/runs/stop-callout";
import { Callout } from "@/components/ui/callout";
import { Time } from "@/components/ui/time";
import { AgentLine, AgentText } from "@/components/values/agent-text";
import { JsonValue } from "@/components/values/json-value";
import { ShowMore } from "@/components/values/show-more";
import { plural } from "@/lib/base/text";
import type { Reopening, Repeat, ReviewHead, ReviewState } from "@/lib/reviews/types";
import { HaltCallouts } from "./halt-callouts";
import { ReachedLimits, UncheckedRules } from "./routing";

const FIRST_WARNINGS = 5;

/** It stays after the review has ended, since a rejection does not undo what may have run. */
export function RestoredCallout({ review: { reopening, status } }: { review: ReviewHead }) {
  if (!reopening?.restored_at) return null;
  return (
    <Callout tone={status === "pending" ? "danger" : "neutral"} title="This may already have run">
      <p>
        The database was restored from a backup <Time at={reopening.restored_at} />, and what happened to this review
        after that backup is lost.{status === "pending" && " Check the system that it acts on before you decide."}
      </p>
    </Callout>
  );
}

export function PurgedCallout({ at }: { at: string }) {
  return (
    <Callout title="The payload was purged">
      <p>
        It was removed <Time at={at} />, with its summary, result, notes and comments. Who did what remains.
      </p>
    </Callout>
  );
}

function Reopened({ reopening }: { reopening: Reopening }) {
  if (reopening.reason === "restored") return null;
  if (reopening.reason === "uncollected") {
    return (
      <Callout tone="warning" title="Reopened: nobody collected the work">
        <p>
          It came back <Time at={reopening.at} />, since <AgentLine text={reopening.note ?? ""} />. Decide who goes on.
        </p>
      </Callout>
    );
  }
  if (reopening.reason === "stale") {
    const isAboutWho = reopening.stale.every(({ field }) => field === "decided_by");
    return (
      <Callout
        tone="warning"
        title={`Reopened: ${isAboutWho ? "the decision no longer counts" : "the approval went stale"}`}
      >
        <p>
          The agent tried to resume <Time at={reopening.at} />, but things had changed. Nothing ran.
        </p>
        <StaleFields fields={reopening.stale} />
      </Callout>
    );
  }
  return (
    <Callout tone="info" title={<AgentLine text={`Reopened by ${reopening.by.name}`} />}>
      <p>
        What was decided before was revoked <Time at={reopening.at} />, so this needs a new decision.
      </p>
      {reopening.note && <AgentText text={reopening.note} className="quoted block" />}
    </Callout>
  );
}

function Warnings({ review: { degraded, warnings, draft } }: { review: ReviewHead }) {
  const [limit, setLimit] = useState(FIRST_WARNINGS);
  const fault = draft?.status === "failed" ? "the draft failed" : "the payload breaks its format";
  return (
    <Callout
      tone={degraded ? "warning" : "neutral"}
      title={degraded ? `Degraded: ${fault}` : "The payload came with warnings"}
    >
      {degraded && <p>It was kept so that a person sees it. Parts may be missing or wrong.</p>}
      <ul className="list-disc space-y-0.5 pl-4">
        {warnings.slice(0, limit).map(({ pointer, detail }) => (
          <li key={pointer + detail}>
            {pointer && <AgentLine mono text={pointer} className="mr-1.5 text-xs" />}
            <AgentText text={detail} />
          </li>
        ))}
      </ul>
      {warnings.length > limit && (
        <ShowMore left={warnings.length - limit} noun="warning" onClick={() => setLimit(limit * 10)} />
      )}
    </Callout>
  );
}

function howItWent({ status, outcome }: Repeat): string {
  if (status === "pending") return "is waiting too";
  if (status === "decided") return "was approved, and has not run yet";
  if (outcome === "succeeded" || outcome === "failed") return `ran and ${outcome}`;
  return "was released, and may have run";
}

function Repeats({ repeat }: { repeat: Repeat }) {
  return (
    <Callout tone="warning" title="This repeats a call of the same run">
      <p>
        The very same call {howItWent(repeat)}, in <ReviewLink {...repeat} />.
      </p>
    </Callout>
  );
}

function Granted({ review: { decision } }: { review: ReviewHead }) {
  if (!decision?.granted) return null;
  return (
    <Callout title="A grant was given with this approval">
      <p>
        It is for up to {plural(decision.granted.calls, "more call")} like this one, until{" "}
        <Time at={decision.granted.until} format="minute" />.{" "}
        <Link href="/grants?status=all" prefetch={false} className="link">
          See its use, or revoke it
        </Link>
        .
      </p>
    </Callout>
  );
}

/** What the reader must know before deciding, or about how it ended. */
export function Callouts({ state }: { state: ReviewState }) {
  const { review, rejected_before, void_approvals } = state;
  const pending = review.status === "pending";
  const { outcome } = review;
  // While it is pending, the call itself shows what its schema says of the present arguments.
  const warnings = review.warnings.filter(
    ({ pointer }) => !(pending && pointer.startsWith("/pending_action/arguments")),
  );
  return (
    <div className="space-y-2 empty:hidden">
      {state.stop && <StopCallout stop={state.stop} />}
      <UncheckedRules review={review} />
      <ReachedLimits review={review} />
      <Granted review={review} />
      {pending && review.reopening && <Reopened reopening={review.reopening} />}
      {void_approvals.length > 0 && (
        <Callout tone="warning" title="An earlier approval no longer counts">
          <StaleFields fields={void_approvals} />
        </Callout>
      )}
      {review.status === "withdrawn" && (
        <Callout title="The agent withdrew this review">
          {review.withdrawal_reason ? (
            <p>
              Its reason: <AgentText text={review.withdrawal_reason} className="quoted" />
            </p>
          ) : (
            <p>It gave no reason.</p>
          )}
        </Callout>
      )}
      {outcome?.status === "unknown" && (
        <Callout tone="warning" title="The outcome is unknown">
          The agent resumed and never reported back, so this may or may not have happened. Nothing runs again by itself.
          Check the system that it acts on, then settle the outcome.
        </Callout>
      )}
      {outcome?.status === "failed" && (
        <Callout tone="danger" title="It failed after the agent resumed">
          {outcome.error && <JsonValue json={outcome.error} />}
        </Callout>
      )}
      <HaltCallouts state={state} />
      {state.repeats && <Repeats repeat={state.repeats} />}
      {pending && rejected_before && (
        <Callout tone="warning" title="Rejected before">
          <p>
            <AgentLine text={rejected_before.by} /> rejected this very call <Time at={rejected_before.at} />, in{" "}
            <ReviewLink {...rejected_before} />.
          </p>
          {rejected_before.note && <AgentText text={rejected_before.note} className="quoted block" />}
        </Callout>
      )}
      {!review.purged_at && (review.degraded || warnings.length > 0) && <Warnings review={{ ...review, warnings }} />}
    </div>
  );
}
