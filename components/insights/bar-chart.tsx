import { ChevronRight } from "lucide-react";
import { useId, useState } from "react";
import { cn } from "@/components/ui/cn";
import { Table, Td, Th } from "@/components/ui/table";
import type { Insights, ListFilters, Tally } from "@/lib/insights/types";
import { Figure, ListLink } from "./list-link";
import type { Scale } from "./scales";
import { STEP_NAMES } from "./words";

export interface Series {
  label: string;
  fill: string;
  value(tally: Tally): number | null;
  /** Narrows the reviews of a bar to those of this series. */
  filters?: ListFilters;
}

export interface Chart {
  title: string;
  note: string;
  /** Shown in place of the bars when there are none. */
  empty: string;
  /** From the foot of a bar up. */
  series: Series[];
  /** Otherwise each series is measured from the foot. */
  stacked: boolean;
  scale(largest: number): Scale;
  /** Lists the reviews of a whole bar. */
  filters(tally: Tally): ListFilters;
}

/** Where each part of a bar ends. */
function topsOf({ series, stacked }: Chart, tally: Tally): number[] {
  const values = series.map(({ value }) => value(tally) ?? 0);
  return stacked ? values.map((_, index) => values.slice(0, index + 1).reduce((sum, value) => sum + value)) : values;
}

const percent = (share: number) => `${share * 100}%`;

function Bar({ chart, tally, scale }: { chart: Chart; tally: Tally; scale: Scale }) {
  const heights = topsOf(chart, tally).map(scale.heightOf);
  return chart.series.map(({ label, fill }, index) => {
    const height = (heights[index] ?? 0) - (heights[index - 1] ?? 0);
    return height > 0 && <span key={label} className={cn("min-h-px", fill)} style={{ height: percent(height) }} />;
  });
}

/** The bars are for the eye and the pointer. The table holds the same figures and links for everyone. */
export function BarChart({ chart, insights: { step, steps, total } }: { chart: Chart; insights: Insights }) {
  const id = useId();
  const [pointed, setPointed] = useState<Tally | null>(null);
  const [isTableOpen, setTableOpen] = useState(false);
  const names = STEP_NAMES[step];
  const hasBar = (tally: Tally) => topsOf(chart, tally).some((top) => top > 0);
  const scale = chart.scale(Math.max(...steps.flatMap((tally) => topsOf(chart, tally))));
  const figure = ({ value, filters }: Series, tally: Tally) => (
    <Figure value={value(tally)} format={scale.format} filters={{ ...chart.filters(tally), ...filters }} />
  );

  return (
    <section aria-labelledby={id} className="flex min-w-0 flex-col rounded-lg border p-4 pb-2">
      <div className="flex items-baseline justify-between gap-3">
        <h2 id={id} className="shrink-0 font-semibold">
          {chart.title}
        </h2>
        <p className={cn("truncate text-xs", pointed ? "font-medium" : "text-muted")}>
          {pointed ? names.long(pointed.from) : chart.note}
        </p>
      </div>

      {steps.some(hasBar) ? (
        <div aria-hidden className="mt-5 pl-8 text-[0.6875rem] leading-4 text-muted tabular-nums">
          <div className="relative flex h-28" onPointerLeave={() => setPointed(null)}>
            {scale.ticks.map((tick) => (
              <div key={tick} className="absolute inset-x-0 border-t" style={{ bottom: percent(scale.heightOf(tick)) }}>
                <span className="absolute right-full -translate-y-1/2 pr-1.5">{tick && scale.format(tick)}</span>
              </div>
            ))}
            {steps.map((tally) => (
              <div
                key={tally.from}
                onPointerEnter={() => setPointed(tally)}
                className="relative min-w-0 flex-1 hover:bg-selected/70"
              >
                {hasBar(tally) && (
                  <ListLink
                    filters={chart.filters(tally)}
                    tabIndex={-1}
                    className="flex h-full flex-col-reverse px-[14%]"
                  >
                    <Bar chart={chart} tally={tally} scale={scale} />
                  </ListLink>
                )}
              </div>
            ))}
          </div>
          <div className="mt-1 flex justify-between">
            {[steps[0], steps[steps.length >> 1], steps.at(-1)].map(
              (tally) => tally && <span key={tally.from}>{names.short(tally.from)}</span>,
            )}
          </div>
        </div>
      ) : (
        <p className="mt-5 grid h-33 place-items-center rounded-md bg-canvas px-4 text-center text-muted">
          {chart.empty}
        </p>
      )}

      <ul className="mt-3 flex flex-wrap gap-x-2.5 text-xs xl:gap-x-5">
        {chart.series.map((series) => (
          <li key={series.label} className="grid grid-cols-[auto_auto] items-center gap-x-1.5">
            <span aria-hidden className={cn("size-3 rounded-xs", series.fill)} />
            <span className="text-muted">{series.label}</span>
            <span className="col-start-2 text-sm font-medium">{figure(series, pointed ?? total)}</span>
          </li>
        ))}
      </ul>

      <details className="group" onToggle={(event) => setTableOpen(event.currentTarget.open)}>
        <summary className="flex h-7 w-fit list-none items-center gap-1 rounded-sm text-xs text-muted hover:text-ink">
          <ChevronRight aria-hidden className="size-3.5 group-open:rotate-90" />
          Table<span className="sr-only"> of {chart.title.toLowerCase()}</span>
        </summary>
        {isTableOpen && (
          <div className="mb-2 text-xs *:max-h-72">
            <Table label={chart.title}>
              <thead>
                <tr>
                  <Th className="px-2 capitalize">{step}</Th>
                  {chart.series.map(({ label }) => (
                    <Th key={label} className="px-2 text-right">
                      {label}
                    </Th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {steps.toReversed().map((tally) => (
                  <tr key={tally.from}>
                    <th scope="row" className="px-2 font-normal whitespace-nowrap">
                      {names.long(tally.from)}
                    </th>
                    {chart.series.map((series) => (
                      <Td key={series.label} className="px-2 py-1 text-right">
                        {figure(series, tally)}
                      </Td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </Table>
          </div>
        )}
      </details>
    </section>
  );
}
