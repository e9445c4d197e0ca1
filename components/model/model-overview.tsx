"use client";

import { FlaskConical } from "lucide-react";
import { useState } from "react";
import { useAction } from "@/components/forms/use-action";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Fact, Facts } from "@/components/ui/facts";
import { Section } from "@/components/ui/section";
import { Time } from "@/components/ui/time";
import { AgentText } from "@/components/values/agent-text";
import { describeDuration } from "@/lib/base/duration";
import { formatCount, plural } from "@/lib/base/text";
import type { ModelState, RecordedCall, TestResult } from "@/lib/model/types";
import { tryModelAction } from "@/web/actions/model";
import { CallErrors } from "./call-errors";
import { RecentCalls, ValidityRates } from "./call-tables";
import { formatMs, RESULTS } from "./words";

function TestOutcome({ result, attempts, ms, errors, summary }: TestResult) {
  const { tone, sentence } = RESULTS[result];
  const passed = `The test passed in ${formatMs(ms)}${attempts > 1 ? ", after one repair" : ""}`;
  return (
    <Callout role="status" tone={tone} title={summary ? passed : sentence}>
      {summary ? <AgentText text={summary} className="block" /> : <CallErrors errors={errors} />}
    </Callout>
  );
}

function TokensToday({ used, cap }: { used: number; cap: number }) {
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
      <span className="tabular-nums">
        {formatCount(used)} of {formatCount(cap)}
      </span>
      <span aria-hidden className="h-1.5 w-32 overflow-hidden rounded-full bg-selected">
        <span className="block h-full bg-ink" style={{ width: `${Math.min((100 * used) / cap, 100)}%` }} />
      </span>
      <span className="text-xs text-muted">Starts again at midnight UTC</span>
    </div>
  );
}

function LastError({ call }: { call: RecordedCall }) {
  return (
    <>
      <p>
        {RESULTS[call.result].sentence}, <Time at={call.at} />.
      </p>
      <div className="text-muted">
        <CallErrors errors={call.errors} />
      </div>
    </>
  );
}

export function ModelOverview({ state }: { state: ModelState }) {
  const { run, pending, failure } = useAction();
  const [tested, setTested] = useState<TestResult | null>(null);
  return (
    <div className="space-y-8">
      <Section
        title="Model"
        description="It writes summaries and drafts handoffs, and never decides. It is set in the server's environment."
        aside={
          <Button pending={pending} onClick={() => run(tryModelAction, setTested)}>
            {!pending && <FlaskConical aria-hidden />}
            Test the model
          </Button>
        }
      >
        {failure && (
          <Callout role="alert" tone="danger">
            {failure.message}
          </Callout>
        )}
        {tested && !pending && !failure && <TestOutcome {...tested} />}
        <Facts className="rounded-lg border px-4 py-3">
          <Fact label="Model">
            <code>{state.name}</code>
          </Fact>
          <Fact label="Address">
            <code>{state.url}</code>
          </Fact>
          <Fact label="Key">{state.hasKey ? "Set" : "None"}</Fact>
          <Fact label="Limits">
            {describeDuration(state.timeLimitMs)} a request, {plural(state.concurrency, "call")} at once
          </Fact>
          <Fact label="Tokens today">
            <TokensToday used={state.tokensToday} cap={state.dailyTokens} />
          </Fact>
          <Fact label="Last error">{state.lastError ? <LastError call={state.lastError} /> : "None in 7 days"}</Fact>
        </Facts>
      </Section>
      {state.validity.length > 0 && <ValidityRates rows={state.validity} />}
      <RecentCalls calls={state.calls} />
    </div>
  );
}
