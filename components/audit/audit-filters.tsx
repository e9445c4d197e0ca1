"use client";

import { useRouter } from "next/navigation";
import { type FormEvent, useEffect, useRef, useTransition } from "react";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import type { Issue } from "@/lib/reviews/types";
import { ACTION_LABELS } from "./action-labels";
import { auditHref, type Filters, isFiltered, readFilters, toInstant, toLocalDay } from "./filters";

const DAYS = { type: "date", min: "1970-01-01", max: "9998-12-31" };

export function AuditFilters({ filters, errors }: { filters: Filters; errors: Issue[] }) {
  const router = useRouter();
  const [pending, startTransition] = useTransition();
  const form = useRef<HTMLFormElement>(null);
  const hydrated = useRef(false);
  const { action = "", actor = "", agent = "", tool = "", review = "", from, to } = filters;
  const errorAt = (name: string) => errors.find(({ pointer }) => pointer.startsWith(`/${name}`))?.detail;

  // The address leads, so Back and links refill the form. Only the browser knows which day an instant falls on.
  useEffect(() => {
    for (const [name, value] of Object.entries({
      action,
      actor,
      agent,
      tool,
      review,
      from: toLocalDay(from),
      to: toLocalDay(to),
    })) {
      // What was typed while the page was still loading stays. The server has filled in all but the days.
      if (!hydrated.current && !(value && (name === "from" || name === "to"))) continue;
      const control = form.current?.elements.namedItem(name);
      if (control instanceof HTMLInputElement || control instanceof HTMLSelectElement) control.value = value;
    }
    hydrated.current = true;
  }, [action, actor, agent, tool, review, from, to]);

  function apply(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const typed = readFilters(Object.fromEntries(new FormData(event.currentTarget)));
    const days = { from: toInstant(typed.from ?? "", "from"), to: toInstant(typed.to ?? "", "to") };
    startTransition(() => router.push(auditHref({ ...typed, ...days })));
  }

  return (
    <form
      ref={form}
      aria-label="Filters"
      onSubmit={apply}
      className="grid grid-cols-2 items-start gap-3 sm:grid-cols-4"
    >
      <Field label="Person or agent" error={errorAt("actor")} className="max-sm:col-span-2">
        <Input name="actor" defaultValue={actor} placeholder="Email or agent name" autoCapitalize="none" />
      </Field>
      <Field label="About agent" error={errorAt("agent")}>
        <Input name="agent" defaultValue={agent} placeholder="Any agent" autoCapitalize="none" />
      </Field>
      <Field label="Tool" error={errorAt("tool")}>
        <Input name="tool" defaultValue={tool} placeholder="Any tool" autoCapitalize="none" />
      </Field>
      <Field label="Action" error={errorAt("action")}>
        <Select name="action" defaultValue={action}>
          <option value="">Any action</option>
          {action && !Object.values(ACTION_LABELS).some((labels) => action in labels) && <option>{action}</option>}
          {Object.entries(ACTION_LABELS).map(([group, labels]) => (
            <optgroup key={group} label={group}>
              {Object.entries(labels).map(([value, label]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </optgroup>
          ))}
        </Select>
      </Field>
      <Field label="Review" error={errorAt("review") && "Give a number, such as 42, or a review's id"}>
        <Input name="review" defaultValue={review} placeholder="Number or id" autoCapitalize="none" />
      </Field>
      <Field label="From" error={errorAt("from")}>
        <Input name="from" {...DAYS} />
      </Field>
      <Field label="To" error={errorAt("to")}>
        <Input name="to" {...DAYS} />
      </Field>
      <div className="flex gap-2 max-sm:col-span-2 sm:mt-6.5">
        <Button type="submit" aria-busy={pending} className="aria-busy:opacity-60 max-sm:flex-1">
          Filter
        </Button>
        {isFiltered(filters) && (
          <Button variant="ghost" onClick={() => startTransition(() => router.push("/audit"))}>
            Clear
          </Button>
        )}
      </div>
    </form>
  );
}
