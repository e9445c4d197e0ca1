import { cn } from "@/components/ui/cn";
import { toSegments } from "./segments";

export const LABEL_CLASS =
  "rounded-sm border border-warning/30 bg-warning-soft px-1 font-mono text-[0.6875rem] font-medium whitespace-nowrap text-warning";

/** The whole of `text`, with labels in place of what cannot be seen. The caller bounds its length. */
export function MarkedText({ text, exact }: { text: string; exact: boolean }) {
  return toSegments(text, exact).map((segment, index) =>
    segment.type === "text" ? (
      segment.text
    ) : (
      <span
        key={index}
        dir="ltr"
        title={segment.type === "hidden" ? "A character that cannot be seen" : "White space, folded"}
        className={cn(LABEL_CLASS, segment.type === "lines" ? "my-1 block w-fit" : "mx-px inline-block leading-4")}
      >
        {segment.label}
      </span>
    ),
  );
}
