import { Circle, CircleCheck, CirclePause, CirclePlay } from "lucide-react";
import { type ReactNode, useState } from "react";
import { cn } from "@/components/ui/cn";
import { ShowMore } from "@/components/values/show-more";
import type { JsonText } from "@/lib/reviews/types";
import { Prose, Value } from "./parts";

const LOOKS = {
  plain: "space-y-2.5",
  tight: "space-y-0.5",
  bullets: "list-disc space-y-1 pl-4 marker:text-muted",
  rows: "divide-y rounded-lg border *:space-y-1 *:px-3 *:py-2",
};

interface ListProps<Item> {
  items: Item[];
  look?: keyof typeof LOOKS;
  noun?: string;
  /** Folds the start, for a list whose latest items matter most. */
  latest?: boolean;
  /** How many are shown at first. */
  first?: number;
  children: (item: Item, index: number) => ReactNode;
}

const FIRST_ITEMS = 6;

/** A list that folds when it is long. */
export function List<Item>({
  items,
  look = "plain",
  noun = "item",
  latest = false,
  first = FIRST_ITEMS,
  children,
}: ListProps<Item>) {
  const [limit, setLimit] = useState(first);
  if (items.length === 0) return null;
  const shown = items.length <= limit + 2 ? items.length : limit;
  const from = latest ? items.length - shown : 0;
  const more = shown < items.length && (
    <ShowMore left={items.length - shown} noun={noun} onClick={() => setLimit(limit + Math.min(limit * 9, 1000))} />
  );
  return (
    <div>
      {latest && more}
      <ul className={LOOKS[look]}>
        {Array.from({ length: shown }, (_, offset) => from + offset).map((index) => (
          <li key={index}>{children(items[index] as Item, index)}</li>
        ))}
      </ul>
      {!latest && more}
    </div>
  );
}

export function TextList({ items }: { items: string[] }) {
  return (
    <List items={items} look="bullets">
      {(text) => <Prose text={text} />}
    </List>
  );
}

export function ValueList({ items }: { items: JsonText[] }) {
  return (
    <List items={items} look={items.every((json) => json.startsWith('"')) ? "bullets" : "plain"}>
      {(json) => <Value json={json} />}
    </List>
  );
}

const STATES = {
  done: [CircleCheck, "Done", "text-success"],
  current: [CirclePlay, "Current", "text-info"],
  ahead: [Circle, "To do", "text-muted"],
  blocked: [CirclePause, "Blocked", "text-warning"],
} as const;
export type StepState = keyof typeof STATES;

export function Step({ state, children }: { state: StepState; children: ReactNode }) {
  const [Icon, label, colour] = STATES[state];
  return (
    <div className="flex gap-2">
      <Icon role="img" aria-label={label} className={cn("mt-0.5 size-4 shrink-0", colour)} />
      <div className="min-w-0 flex-1 space-y-0.5">{children}</div>
    </div>
  );
}

/** An item's main line, with badges at its end. */
export function Headline({ text, children }: { text: string | null; children?: ReactNode }) {
  return (
    <div className="flex flex-wrap items-start justify-between gap-x-3 gap-y-1">
      <Prose text={text} className="min-w-0" />
      <span className="flex flex-wrap gap-1.5 empty:hidden">{children}</span>
    </div>
  );
}
