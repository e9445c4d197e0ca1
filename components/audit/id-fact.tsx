import { CopyButton } from "@/components/ui/copy-button";
import { Fact } from "@/components/ui/facts";

/** An id or a checksum, whole, to compare or copy. */
export function IdFact({ label, text }: { label: string; text: string | null }) {
  return (
    <Fact label={label}>
      {text && (
        <span className="flex items-start gap-1">
          <span className="min-w-0 font-mono text-xs/5 break-all">{text}</span>
          <CopyButton text={text} label={`Copy ${label.toLowerCase()}`} className="-my-0.5" />
        </span>
      )}
    </Fact>
  );
}
