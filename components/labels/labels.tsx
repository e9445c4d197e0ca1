import { Camera, CircleDashed, CirclePause, type LucideIcon, MessageCircleQuestion, Unplug } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { formatSpan, useClock } from "@/components/ui/clock";
import { cn } from "@/components/ui/cn";
import type { Kind, Level, ReviewHead } from "@/lib/reviews/types";
import { KIND_NAMES } from "./kind-words";
import { statusOf } from "./words";

const KIND_ICONS: Record<Kind, LucideIcon> = {
  checkpoint: CirclePause,
  incomplete_task: CircleDashed,
  tool_failure: Unplug,
  snapshot: Camera,
  clarification: MessageCircleQuestion,
};

const RISK_NAMES: Record<Level, string> = {
  critical: "Critical risk",
  high: "High risk",
  medium: "Medium risk",
  low: "Low risk",
};

const SOON = 60 * 60_000;
const IMMINENT = 10 * 60_000;

export function KindLabel({ kind, nameClassName }: { kind: Kind; nameClassName?: string }) {
  const Icon = KIND_ICONS[kind];
  return (
    <span className="inline-flex shrink-0 items-center gap-1.5">
      <Icon aria-hidden className="size-3.5" />
      <span className={nameClassName}>{KIND_NAMES[kind]}</span>
    </span>
  );
}

export function RiskLabel({ risk }: { risk: Level }) {
  if (risk === "medium" || risk === "low")
    return <span className="shrink-0 text-xs text-muted">{RISK_NAMES[risk]}</span>;
  return <Badge tone={risk === "critical" ? "danger" : "warning"}>{RISK_NAMES[risk]}</Badge>;
}

export function StatusLabel({ review }: { review: ReviewHead }) {
  const { label, tone } = statusOf(review);
  return <Badge tone={tone}>{label}</Badge>;
}

export function TimeLeft({ deadline, className }: { deadline: string; className?: string }) {
  const end = Date.parse(deadline);
  const text = useClock((now) => (end > now ? `${formatSpan(end - now)} left` : "Overdue"));
  const colour = useClock((now) =>
    end - now < IMMINENT ? "font-medium text-danger" : end - now < SOON ? "font-medium text-warning" : "",
  );
  return (
    <time dateTime={deadline} className={cn("shrink-0 whitespace-nowrap text-muted tabular-nums", className, colour)}>
      {text}
    </time>
  );
}
