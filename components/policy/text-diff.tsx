import { structuredPatch } from "diff";
import { useMemo } from "react";
import { cn } from "@/components/ui/cn";
import { MarkedText } from "@/components/values/marked-text";

/** Beyond this many changed lines the comparison is slow. */
const MAX_EDITS = 2000;

export function TextDiff({ before, after }: { before: string; after: string }) {
  const patch = useMemo(
    () => structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: MAX_EDITS }),
    [before, after],
  );
  if (!patch) return <p className="text-muted">Too many lines differ to compare them here.</p>;
  if (patch.hunks.length === 0) return <p className="text-muted">The text is the same.</p>;
  return (
    <div className="divide-y overflow-hidden rounded-lg border bg-surface font-mono text-xs/5">
      {patch.hunks.map(({ newStart, lines }) => (
        <div key={newStart}>
          {newStart > 1 && <div className="bg-canvas px-3 text-muted">…</div>}
          {lines
            .filter((line) => !line.startsWith("\\"))
            .map((line, index) => {
              const Line = line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "div";
              return (
                <Line
                  key={index}
                  className={cn(
                    "flex gap-2 px-3 no-underline",
                    Line === "ins" && "bg-success-soft",
                    Line === "del" && "bg-danger-soft",
                  )}
                >
                  <span className="whitespace-pre text-muted select-none">{line.charAt(0)}</span>
                  <span className="min-w-0 wrap-anywhere whitespace-pre-wrap">
                    <MarkedText text={line.slice(1)} exact />
                  </span>
                </Line>
              );
            })}
        </div>
      ))}
    </div>
  );
}
