import type { ReactNode } from "react";
import { ReviewLink } from "@/components/labels/review-link";
import { Section } from "@/components/ui/section";
import { Table, Td, Th } from "@/components/ui/table";
import { AgentLine } from "@/components/values/agent-text";
import type { Attention } from "@/lib/insights/types";
import { formatLocalCount } from "./words";

interface CountsProps {
  label: string;
  heads: string[];
  rows: { key: string; name: ReactNode; counts: number[] }[];
}

function Counts({ label, heads, rows }: CountsProps) {
  if (rows.length === 0) return null;
  return (
    <Table label={label}>
      <thead>
        <tr>
          {heads.map((head, index) => (
            <Th key={head} className={index ? "text-right" : undefined}>
              {head}
            </Th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ key, name, counts }) => (
          <tr key={key}>
            <Td className="min-w-48 wrap-anywhere">{name}</Td>
            {counts.map((count, index) => (
              <Td key={index} className="text-right tabular-nums">
                {formatLocalCount(count)}
              </Td>
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

/** What was not asked, and how much was asked of each person. */
export function Questions({ attention: { rules, grants, operators } }: { attention: Attention }) {
  return (
    <div className="grid items-start gap-6 empty:hidden lg:grid-cols-2">
      {rules.length + grants.length > 0 && (
        <Section title="Questions saved" description="The calls that passed without anyone being asked.">
          <Counts
            label="Questions saved by each rule"
            heads={["Rule", "Allowed", "By its grants"]}
            rows={rules.map(({ name, allowed, granted }) => ({
              key: name,
              name: <AgentLine text={name} />,
              counts: [allowed, granted],
            }))}
          />
          <Counts
            label="Questions saved by each grant"
            heads={["Grant", "Passed"]}
            rows={grants.map(({ id, by, agent, tool, used, review }) => ({
              key: id,
              name: (
                <>
                  <AgentLine text={`${tool} of ${agent}, given by ${by} with `} />
                  <ReviewLink {...review} />
                </>
              ),
              counts: [used],
            }))}
          />
        </Section>
      )}
      {operators.length > 0 && (
        <Section title="Questions per operator" description="An hour counts only if they decided something in it.">
          <Counts
            label="Questions per operator"
            heads={["Operator", "Decided", "Per hour", "Busiest hour"]}
            rows={operators.map(({ name, decisions, hours, busiest }) => ({
              key: name,
              name: <AgentLine text={name} />,
              counts: [decisions, Math.round((10 * decisions) / hours) / 10, busiest],
            }))}
          />
        </Section>
      )}
    </div>
  );
}
