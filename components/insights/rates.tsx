import { parseAsStringLiteral, useQueryState } from "nuqs";
import { cn } from "@/components/ui/cn";
import { Section } from "@/components/ui/section";
import { Table, Td, Th } from "@/components/ui/table";
import { MarkedText } from "@/components/values/marked-text";
import { GROUPINGS, type Group, type Grouping, type Insights, type ListFilters } from "@/lib/insights/types";
import { DECISION_SERIES } from "./fills";
import { arrivedIn, BY_PEOPLE, Figure, ListLink } from "./list-link";
import { Switch } from "./switch";
import { formatLocalCount, formatShare, formatWait } from "./words";

const LABELS: Record<Grouping, string> = { tool: "Tool", agent: "Agent", operator: "Operator" };
const FILTERS: Record<Grouping, string> = { tool: "tool", agent: "agent", operator: "decided_by" };

function Row({ group, filters, isCode }: { group: Group; filters: ListFilters; isCode: boolean }) {
  const parts = DECISION_SERIES.map((series) => ({
    ...series,
    count: series.types.reduce((sum, type) => sum + group[type], 0),
  }));
  return (
    <tr className="text-right">
      <th scope="row" className="max-w-72 min-w-36 px-3 py-2 text-left font-normal wrap-anywhere">
        <ListLink filters={filters} className={cn("rounded-xs hover:underline", isCode && "font-mono text-xs")}>
          <MarkedText text={group.name} exact />
        </ListLink>
      </th>
      <Td className="w-1/4 max-md:hidden">
        <ListLink aria-hidden tabIndex={-1} filters={filters} className="flex h-3 gap-px">
          {parts.map(
            ({ label, fill, count }) => count > 0 && <span key={label} className={fill} style={{ flexGrow: count }} />,
          )}
        </ListLink>
      </Td>
      <Td className="py-1">
        <Figure value={group.decisions} filters={filters} />
      </Td>
      {parts.map(({ label, types, count }) => (
        <Td key={label} className="py-1">
          <Figure
            value={count || null}
            format={() => formatShare(count, group.decisions)}
            filters={{ ...filters, decision: types.join() }}
          />
        </Td>
      ))}
      {(["median_ms", "p90_ms"] as const).map((time) => (
        <Td key={time} className="py-1">
          <Figure value={group[time]} format={formatWait} filters={filters} />
        </Td>
      ))}
    </tr>
  );
}

export function Rates({ insights: { groups, total, agent } }: { insights: Insights }) {
  const [by, setBy] = useQueryState("by", parseAsStringLiteral(GROUPINGS).withDefault("tool"));
  const { items, count } = groups[by];
  return (
    <Section title="How people decide" aside={<Switch label="Group by" labels={LABELS} value={by} onChange={setBy} />}>
      {items.length ? (
        <Table label={`Decisions by ${by}`}>
          <thead>
            <tr className="text-right">
              <Th className="text-left">{LABELS[by]}</Th>
              <Th className="max-md:hidden">
                <span className="sr-only">Shares</span>
              </Th>
              <Th>Decisions</Th>
              {DECISION_SERIES.map(({ label, fill }) => (
                <Th key={label}>
                  <span aria-hidden className={cn("mr-1.5 inline-block size-2.5 rounded-xs max-md:hidden", fill)} />
                  {label}
                </Th>
              ))}
              <Th>Median</Th>
              <Th>90th percentile</Th>
            </tr>
          </thead>
          <tbody>
            {items.map((group) => (
              <Row
                key={group.name}
                group={group}
                isCode={by === "tool"}
                filters={{ ...arrivedIn(total, agent), ...BY_PEOPLE, [FILTERS[by]]: group.name }}
              />
            ))}
          </tbody>
        </Table>
      ) : (
        <p className="rounded-lg border px-4 py-6 text-center text-muted">
          No person has decided a {by === "tool" ? "call" : "review"} of this period.
        </p>
      )}
      <p className="text-xs text-muted">
        “Other” is answered or requeued.
        {count > items.length &&
          ` These are the ${items.length} with the most decisions, of ${formatLocalCount(count)}.`}
      </p>
    </Section>
  );
}
