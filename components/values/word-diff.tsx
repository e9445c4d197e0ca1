"use client";

import { diffWordsWithSpace } from "diff";
import { useMemo } from "react";
import { ChangeSide } from "./change-side";
import { JsonValue } from "./json-value";
import { MarkedText } from "./marked-text";

/** Beyond this many changed words the comparison is slow, and its marks no longer help. */
const MAX_EDITS = 400;

export function WordDiff({ before, after }: { before: string; after: string }) {
  const parts = useMemo(() => diffWordsWithSpace(before, after, { maxEditLength: MAX_EDITS }), [before, after]);
  return (["before", "after"] as const).map((side) => {
    const Changed = side === "before" ? "del" : "ins";
    return (
      <ChangeSide key={side} side={side}>
        {parts ? (
          <span dir="ltr" className="quoted font-mono text-[0.78125rem]/5 wrap-anywhere whitespace-pre-wrap">
            {parts.map((part, index) => {
              if (side === "before" ? part.added : part.removed) return null;
              const Tag = part.added || part.removed ? Changed : "span";
              return (
                <Tag
                  key={index}
                  className={
                    Tag === "del" ? "rounded-xs bg-danger/20" : Tag === "ins" ? "rounded-xs bg-success/20" : undefined
                  }
                >
                  <MarkedText text={part.value} exact />
                </Tag>
              );
            })}
          </span>
        ) : (
          <JsonValue json={JSON.stringify(side === "before" ? before : after)} />
        )}
      </ChangeSide>
    );
  });
}
