import { cn } from "@/components/ui/cn";
import { Fact } from "@/components/ui/facts";
import { AgentText } from "./agent-text";

export function TextFact({ label, text, mono }: { label: string; text: string | null | undefined; mono?: boolean }) {
  return <Fact label={label}>{text && <AgentText text={text} mono={mono} className={cn(mono && "text-xs/5")} />}</Fact>;
}
