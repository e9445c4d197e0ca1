"use client";

import dynamic from "next/dynamic";
import { useMemo, useState } from "react";
import { Skeleton } from "@/components/ui/skeleton";
import { toPath } from "@/lib/base/json/pointer";
import { MASK } from "@/lib/masking/types";
import type { Change, JsonText } from "@/lib/reviews/types";
import { AgentText } from "./agent-text";
import { ChangeSide } from "./change-side";
import { isListChange, itemChanges } from "./item-changes";
import { JsonValue } from "./json-value";
import { readString } from "./members";
import { ShowMore } from "./show-more";

const WordDiff = dynamic(() => import("./word-diff").then((module) => module.WordDiff), {
  loading: () => <Skeleton className="h-16 rounded-none" />,
});

const FIRST_CHANGES = 50;
/** Shorter text is compared at a glance. */
const WORD_DIFF_FROM = 40;

/** A JSON pointer as a person would name the field. */
export const fieldName = (pointer: string): string => toPath(pointer).join(" › ") || "(whole value)";

const textOf = (json: JsonText | null) => (json?.startsWith('"') ? readString(json) : null);

function Sides({ change }: { change: Change }) {
  const [before, after] = useMemo(() => [textOf(change.before), textOf(change.after)], [change]);
  if (before !== null && after !== null && Math.max(before.length, after.length) >= WORD_DIFF_FROM) {
    return <WordDiff before={before} after={after} />;
  }
  return (["before", "after"] as const).map((side) => {
    const json = change[side];
    return (
      json !== null && (
        <ChangeSide key={side} side={side}>
          <JsonValue json={json} />
        </ChangeSide>
      )
    );
  });
}

export function Changes({ changes: recorded }: { changes: Change[] }) {
  const changes = useMemo(() => recorded.flatMap(itemChanges), [recorded]);
  const hasMaskedList = recorded.some((change) => isListChange(change) && change.after?.includes(MASK));
  const [limit, setLimit] = useState(FIRST_CHANGES);
  if (!changes.length) return <p className="text-muted">Nothing changed.</p>;
  return (
    <div>
      <ul aria-label="Changes" className="divide-y overflow-hidden rounded-lg border bg-surface">
        {changes.slice(0, limit).map((change, index) => (
          <li key={`${index}${change.pointer}`}>
            <div className="flex items-baseline justify-between gap-3 px-3 py-1.5 text-xs">
              <AgentText mono text={fieldName(change.pointer)} className="min-w-0 font-medium" />
              <span className="text-muted">
                {change.before === null ? "Added" : change.after === null ? "Removed" : "Changed"}
              </span>
            </div>
            <Sides change={change} />
          </li>
        ))}
      </ul>
      {changes.length > limit && (
        <ShowMore
          left={changes.length - limit}
          noun="change"
          onClick={() => setLimit(limit + Math.min(limit * 2, 500))}
        />
      )}
      {hasMaskedList && (
        <p className="mt-1.5 text-xs text-muted">Masked values in a list that grew or shrank are not compared.</p>
      )}
    </div>
  );
}
