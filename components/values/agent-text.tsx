"use client";

import { type ComponentType, memo, useState } from "react";
import { cn } from "@/components/ui/cn";
import { truncate } from "@/lib/base/text";
import { MarkedText } from "./marked-text";
import { headOf } from "./segments";
import { ShowMore } from "./show-more";

const FIRST_PIECE = 5000;
const LARGEST_PIECE = 200_000;
const LINE_LENGTH = 300;

interface AgentTextProps {
  text: string;
  /** For a value that runs or names something: fixed width, left to right, and with unusual spaces marked too. */
  mono?: boolean;
  className?: string;
}

/** The part of `whole` that starts at `from`. */
export interface PieceProps {
  whole: string;
  from: number;
  text: string;
  exact: boolean;
}

interface Pieces {
  firstPiece?: number;
  piece?: ComponentType<PieceProps>;
}

const PlainPiece = memo(MarkedText);

/** Untrusted text, as text. Nothing in it can hide, and all of it can be reached. */
export function AgentText({
  text,
  mono = false,
  className,
  firstPiece = FIRST_PIECE,
  piece: Piece = PlainPiece,
}: AgentTextProps & Pieces) {
  const [count, setCount] = useState(1);
  const pieces: { from: number; text: string }[] = [];
  let shown = 0;
  while (pieces.length < count && shown < text.length) {
    const piece = headOf(text.slice(shown), Math.min(firstPiece * 4 ** pieces.length, LARGEST_PIECE));
    pieces.push({ from: shown, text: piece });
    shown += piece.length;
  }
  return (
    <span
      dir={mono ? "ltr" : "auto"}
      className={cn("wrap-anywhere whitespace-pre-wrap [tab-size:4]", mono && "font-mono", className)}
    >
      {pieces.map((piece) => (
        <Piece key={piece.from} whole={text} {...piece} exact={mono} />
      ))}
      {shown < text.length && (
        <ShowMore left={text.length - shown} noun="character" onClick={() => setCount(count + 1)} />
      )}
    </span>
  );
}

/** Untrusted text as a short label. It holds no control, so it can sit in a link, a button or a heading. */
export function AgentLine({ text, mono = false, className }: AgentTextProps) {
  return (
    <span dir={mono ? "ltr" : "auto"} className={cn("wrap-anywhere", mono && "font-mono", className)}>
      <MarkedText text={truncate(text, LINE_LENGTH).replace(/[ \t\n]+/g, " ")} exact={mono} />
    </span>
  );
}
