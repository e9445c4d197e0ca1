"use client";

import dynamic from "next/dynamic";
import { useState } from "react";
import { Skeleton } from "@/components/ui/skeleton";
import { parseStored } from "@/lib/json/parse";
import { toPath } from "@/lib/json/pointer";
import type { Change, JsonText } from "@/lib/reviews/types";
import { AgentText } from "./agent-text";
import { ChangeSide } from "./change-side";
import { JsonValue } from "./json-value";
import { ShowMore } from "./show-more";

const WordDiff = dynamic(() => import("./word-diff").then((module) => module.WordDiff), {
  loading: () => <Skeleton className="h-16 rounded-none" />,
});

const FIRST_CHANGES = 50;
/** Shorter text is compared at a glance, and longer text is shown in pieces. */
const WORD_DIFF = { from: 40, to: 50_000 };

/** A JSON pointer as a person would name the field. */
export const fieldName = (pointer: string): string => toPath(pointer).join(" › ") || "(whole value)";

function textOf(json: JsonText | null): string | null {
  const value = json?.startsWith('"') && json.length <= WORD_DIFF.to ? parseStored(json) : null;
  return typeof value === "string" ? value : null;
}

function Sides({ change }: { change: Change }) {
  const [before, after] = [textOf(change.before), textOf(change.after)];
  if (before !== null && after !== null && Math.max(before.length, after.length) >= WORD_DIFF.from) {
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

export function Changes({ changes }: { changes: Change[] }) {
  const [limit, setLimit] = useState(FIRST_CHANGES);
  if (!changes.length) return <p className="text-muted">Nothing changed.</p>;
  return (
    <div>
      <ul aria-label="Changes" className="divide-y overflow-hidden rounded-lg border bg-surface">
        {changes.slice(0, limit).map((change) => (
          <li key={change.pointer}>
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
        <ShowMore left={changes.length - limit} noun="change" onClick={() => setLimit(limit * 3)} />
      )}
    </div>
  );
}
