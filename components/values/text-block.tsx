import dynamic from "next/dynamic";
import { memo, type ReactNode, useMemo } from "react";
import { cn } from "@/components/ui/cn";
import { Skeleton } from "@/components/ui/skeleton";
import { formatCount } from "@/lib/base/text";
import { AgentText, type PieceProps } from "./agent-text";
import { MarkedText } from "./marked-text";
import { PATCH_LINE_CLASS, TEXT_LABELS, type TextKind } from "./text-kind";
import { fitsDiff, type TextPair } from "./text-pair";

/** Code is read to its end before it is approved, so far more of it is on the page at once. */
const FIRST_PIECE_OF_CODE = 50_000;

const PatchPiece = memo(function PatchPiece({ whole, from, text }: PieceProps) {
  const runs: { at: number; text: string; className?: string }[] = [];
  let at = from;
  for (const line of text.split(/(?<=\n)/)) {
    // A piece can start in the middle of a line.
    const lineStart = at === from && at > 0 ? whole.lastIndexOf("\n", at - 1) + 1 : at;
    const className = PATCH_LINE_CLASS[whole.charAt(lineStart)];
    const last = runs.at(-1);
    if (last && last.className === className) last.text += line;
    else runs.push({ at, text: line, className });
    at += line.length;
  }
  return runs.map((run) => (
    <span key={run.at} className={cn("-mx-3 block px-3", run.className)}>
      <MarkedText text={run.text} exact />
    </span>
  ));
});

function sizeOf(text: string): string {
  let lines = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < text.length - 1; at = text.indexOf("\n", at + 1)) lines++;
  const characters = `${formatCount(text.length)} character${text.length === 1 ? "" : "s"}`;
  return lines > 1 ? `${formatCount(lines)} lines, ${characters}` : characters;
}

const DiffLines = dynamic(() => import("./diff-lines").then((module) => module.DiffLines), {
  loading: () => <Skeleton className="h-16 rounded-none" />,
});

function Frame({ label, size, children }: { label: string; size: string; children: ReactNode }) {
  return (
    <div className="my-0.5 overflow-hidden rounded-md border bg-surface">
      <div className="flex flex-wrap justify-between gap-x-3 border-b bg-canvas px-3 py-1 font-sans text-xs text-muted select-none">
        <span className="font-medium">{label}</span>
        <span>{size}</span>
      </div>
      {children}
    </div>
  );
}

export function TextBlock({ text, kind }: { text: string; kind: TextKind }) {
  const size = useMemo(() => sizeOf(text), [text]);
  return (
    <Frame label={TEXT_LABELS[kind]} size={size}>
      {kind === "patch" && fitsDiff(text) ? (
        <DiffLines patch={text} />
      ) : (
        <AgentText
          mono
          text={text}
          className="block px-3 py-2"
          firstPiece={kind === "text" ? undefined : FIRST_PIECE_OF_CODE}
          piece={kind === "patch" ? PatchPiece : undefined}
        />
      )}
    </Frame>
  );
}

/** Both texts whole, as one diff. */
export function PairBlock({ before, after }: Pick<TextPair, "before" | "after">) {
  return (
    <Frame label="Diff" size={`${formatCount(before.length)} characters become ${formatCount(after.length)}`}>
      <DiffLines before={before} after={after} />
    </Frame>
  );
}
