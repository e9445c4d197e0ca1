import { TriangleAlert } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { Callout } from "@/components/ui/callout";
import { cn } from "@/components/ui/cn";
import { Section } from "@/components/ui/section";
import { Table, Td, Th } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { formatValue, SIGNAL_NAMES, unitOf, WINDOW_DAYS } from "@/lib/audit/measures";
import { plural } from "@/lib/base/text";
import { type Health, type Reading, SIGNALS, type Signal } from "@/lib/insights/health/types";
import { AFTER_ANSWERS, type AfterAnswer } from "@/lib/reviews/types";
import { arrivedIn, ListLink } from "./list-link";
import { ThresholdsButton } from "./thresholds";

const SAMPLES: Record<Signal, (count: number, sample: number) => string> = {
  clarifications: (count, sample) => `${count} in ${plural(sample, "task")}`,
  answers: (count, sample) => `${count} of ${plural(sample, "answer")}`,
  validation: (count, sample) => `${count} of ${plural(sample, "payload")}`,
  snapshot_size: (count, sample) => `${plural(count, "spike")} in ${plural(sample, "snapshot")}`,
};

const AFTER: Record<AfterAnswer, string> = {
  unblocked: "unblocked",
  asked_again: "asked again",
  failed: "failed",
  unknown: "not known",
};

export function Alerts({ health }: { health: Health }) {
  const alerts = health.agents.flatMap(({ readings }) => readings).filter(({ state }) => state === "alert");
  if (!alerts.length) return null;
  return (
    <ul aria-label="Alerts" className="space-y-2">
      {alerts.map(({ agent, signal, text, since, count, filters }) => (
        <li key={`${agent} ${signal}`}>
          <Callout tone="warning">
            <p>
              <strong className="font-semibold">{SIGNAL_NAMES[signal]}:</strong> {text}{" "}
              {since && (
                <span className="text-muted">
                  Raised <Time at={since} />.{" "}
                </span>
              )}
              <ListLink filters={filters} className="link font-medium whitespace-nowrap">
                See the {count} reviews
              </ListLink>
            </p>
          </Callout>
        </li>
      ))}
    </ul>
  );
}

function Cell({ reading: { signal, state, value, count, sample, filters } }: { reading: Reading }) {
  if (!count && !sample) return <span className="text-muted">–</span>;
  const words = SAMPLES[signal](count, sample);
  return (
    <>
      <div className="flex items-center gap-2">
        <span className={cn("tabular-nums", state === "too_few" ? "text-muted" : "font-medium")}>
          {value === null ? "–" : formatValue(signal, value)}
        </span>
        {state === "alert" && (
          <Badge tone="warning">
            <TriangleAlert aria-hidden />
            Alert
          </Badge>
        )}
        {state === "recovering" && <Badge>Recovering</Badge>}
        {state === "too_few" && <span className="text-xs text-muted">too few to judge</span>}
      </div>
      <div className="text-xs leading-6 text-muted">
        {count ? (
          <ListLink filters={filters} className="link inline-block decoration-control/50">
            {words}
          </ListLink>
        ) : (
          words
        )}
      </div>
    </>
  );
}

export function Signals({ health, isAdmin }: { health: Health; isAdmin: boolean }) {
  const { thresholds, agents } = health;
  return (
    <Section
      title="Health of the agents"
      description={`Always over the last ${WINDOW_DAYS} days. An alert takes more than one event in a sample of ${thresholds.minimum_sample}, or ${thresholds.minimum_sample} clarifications however few tasks ended.`}
      aside={isAdmin && <ThresholdsButton thresholds={thresholds} />}
    >
      {agents.length ? (
        <Table label="Health signals" className="whitespace-nowrap">
          <thead>
            <tr>
              <Th>Agent</Th>
              {SIGNALS.map((signal) => (
                <Th key={signal}>
                  {SIGNAL_NAMES[signal]}{" "}
                  <span className="font-normal">
                    (limit {thresholds[signal]}
                    {unitOf(signal)})
                  </span>
                </Th>
              ))}
            </tr>
          </thead>
          <tbody>
            {agents.map(({ agent, readings, answers }) => (
              <tr key={agent} className="align-top">
                <th scope="row" className="px-3 py-2 font-normal">
                  <ListLink filters={arrivedIn(health, agent)} className="rounded-xs hover:underline">
                    {agent}
                  </ListLink>
                </th>
                {readings.map((reading) => (
                  <Td key={reading.signal} className="pb-1">
                    <Cell reading={reading} />
                    {reading.signal === "answers" && (
                      <div className="flex gap-2.5 text-xs leading-6 text-muted">
                        {AFTER_ANSWERS.filter((after) => answers[after]).map((after) => (
                          <ListLink
                            key={after}
                            filters={{ ...arrivedIn(health, agent), after_answer: after }}
                            className="link decoration-control/50"
                          >
                            {answers[after]} {AFTER[after]}
                          </ListLink>
                        ))}
                      </div>
                    )}
                  </Td>
                ))}
              </tr>
            ))}
          </tbody>
        </Table>
      ) : (
        <p className="rounded-lg border px-4 py-6 text-center text-muted">
          No review was posted and no task ended in these days.
        </p>
      )}
    </Section>
  );
}
