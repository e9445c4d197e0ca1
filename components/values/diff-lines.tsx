"use client";

import { useMemo, useState } from "react";
import { cn } from "@/components/ui/cn";
import { plural } from "@/lib/base/text";
import { type DiffLine, diffOfPair, diffOfPatch } from "./line-diff";
import { LABEL_CLASS, MarkedText } from "./marked-text";

const CONTEXT = 3;

const LOOKS = {
  same: { sign: " ", line: "", Mark: "span", mark: "" },
  header: { sign: "", line: "bg-info-soft text-info", Mark: "span", mark: "" },
  removed: { sign: "-", line: "bg-danger-soft", Mark: "del", mark: "bg-danger/25 outline-danger/60" },
  added: { sign: "+", line: "bg-success-soft", Mark: "ins", mark: "bg-success/25 outline-success/60" },
} as const;

function Line({ type, pieces, unended }: DiffLine) {
  const { sign, line, Mark, mark } = LOOKS[type];
  return (
    <div data-line={type} className={cn("flex px-2", line)}>
      <span className="w-4 shrink-0 whitespace-pre text-muted">{sign}</span>
      <span className="min-h-5 min-w-0 flex-1 wrap-anywhere whitespace-pre-wrap [tab-size:4]">
        {pieces.map(({ text, changed }, index) =>
          changed ? (
            <Mark key={index} className={cn("rounded-xs font-bold no-underline outline", mark)}>
              <MarkedText text={text} exact />
            </Mark>
          ) : (
            <MarkedText key={index} text={text} exact />
          ),
        )}
        {unended && <span className={cn(LABEL_CLASS, "ml-1")}>no line break</span>}
      </span>
    </div>
  );
}

/** A long stretch that did not change is folded, so that the change is in view. */
function Unchanged({ lines, first, last }: { lines: DiffLine[]; first: boolean; last: boolean }) {
  const [open, setOpen] = useState(false);
  const [from, to] = [first ? 0 : CONTEXT, lines.length - (last ? 0 : CONTEXT)];
  const draw = (some: DiffLine[]) => some.map((line, index) => <Line key={index} {...line} />);
  if (open || to - from <= CONTEXT) return draw(lines);
  return (
    <>
      {draw(lines.slice(0, from))}
      <button
        type="button"
        onClick={() => setOpen(true)}
        className="block min-h-6 w-full bg-canvas px-6 text-left font-sans text-xs text-muted hover:text-ink"
      >
        Show {plural(to - from, "unchanged line")}
      </button>
      {draw(lines.slice(to))}
    </>
  );
}

export type DiffLinesProps = { patch: string } | { before: string; after: string };

export function DiffLines(props: DiffLinesProps) {
  const [text, after] = "patch" in props ? [props.patch, null] : [props.before, props.after];
  const runs = useMemo(() => {
    const grouped: DiffLine[][] = [];
    for (const line of after === null ? diffOfPatch(text) : diffOfPair(text, after)) {
      const run = grouped.at(-1);
      if (run?.[0]?.type === line.type) run.push(line);
      else grouped.push([line]);
    }
    return grouped;
  }, [text, after]);
  return (
    <div dir="ltr" className="py-1 font-mono text-[0.78125rem]/5">
      {runs.map((lines, index) =>
        // A patch has chosen its own context, and text that only looks like one must not be folded away.
        lines[0]?.type === "same" && after !== null && runs.length > 1 ? (
          <Unchanged key={index} lines={lines} first={index === 0} last={index === runs.length - 1} />
        ) : (
          lines.map((line, at) => <Line key={`${index}.${at}`} {...line} />)
        ),
      )}
    </div>
  );
}
