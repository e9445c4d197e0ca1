"use client";

import { useMemo, useState } from "react";
import { formatCount } from "@/lib/base/text";
import { AgentText } from "./agent-text";
import { ChangeSide } from "./change-side";
import { headOf } from "./segments";
import { diffText } from "./text-diff";

const CONTEXT = 160;
const FOLD_FROM = 600;

/** A long stretch that did not change is folded, so that the change is in view. */
function Unchanged({ text, first, last }: { text: string; first: boolean; last: boolean }) {
  const [open, setOpen] = useState(false);
  if (open || text.length < FOLD_FROM) return <AgentText mono text={text} />;
  const head = first ? "" : headOf(text, CONTEXT).replace(/\s\S{0,30}$/, "");
  const tail = last ? "" : text.slice(headOf(text, text.length - CONTEXT).length).replace(/^\S{0,30}\s/, "");
  return (
    <>
      <AgentText mono text={head} />
      <button
        type="button"
        onClick={() => setOpen(true)}
        className="mx-1 min-h-6 rounded-sm border bg-surface px-1.5 font-sans text-xs text-muted hover:text-ink"
      >
        Show {formatCount(text.length - head.length - tail.length)} unchanged characters
      </button>
      <AgentText mono text={tail} />
    </>
  );
}

export function WordDiff({ before, after }: { before: string; after: string }) {
  const parts = useMemo(() => diffText(before, after), [before, after]);
  return (["before", "after"] as const).map((side) => {
    const [own, Changed, tint] =
      side === "before" ? (["removed", "del", "bg-danger/20"] as const) : (["added", "ins", "bg-success/20"] as const);
    return (
      <ChangeSide key={side} side={side}>
        <span dir="ltr" className="quoted font-mono text-[0.78125rem]/5">
          {parts.map(({ type, text }, index) =>
            type === "same" ? (
              <Unchanged key={index} text={text} first={index === 0} last={index === parts.length - 1} />
            ) : (
              type === own && (
                <Changed key={index} className={`rounded-xs ${tint}`}>
                  <AgentText mono text={text} />
                </Changed>
              )
            ),
          )}
        </span>
      </ChangeSide>
    );
  });
}
