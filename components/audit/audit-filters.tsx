"use client";

import { useSyncExternalStore } from "react";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { MAX_ID_LENGTH } from "@/lib/base/limits";
import type { Issue } from "@/lib/reviews/types";
import { ActionPicker } from "./action-picker";
import { ExportButtons } from "./export-buttons";
import { type Filters, isFiltered } from "./filters";
import { useFilterForm } from "./use-filter-form";

const isDay = (value: string) => /^\d{4}-\d\d-\d\d$/.test(value);

/** An address may hold an exact time, which a date field could only show as something else. */
const dateField = (value = "") =>
  !value || isDay(value)
    ? { defaultValue: value, type: "date", min: "1970-01-01", max: "9998-12-31" }
    : { defaultValue: value };

/** Empty on the server, which does not know it. */
const useOwnZone = () =>
  useSyncExternalStore(
    () => () => {},
    () => Intl.DateTimeFormat().resolvedOptions().timeZone,
    () => "",
  );

export function AuditFilters({ filters, errors }: { filters: Filters; errors: Issue[] }) {
  const { form, pending, actions, setActions, submit, clear } = useFilterForm(filters, errors.length === 0);
  const errorAt = (name: string) => errors.find(({ pointer }) => pointer.startsWith(`/${name}`))?.detail;
  const ownZone = useOwnZone();
  // The days of a link stay in the zone that it was made in.
  const hasDays = [filters.from, filters.to].some((value) => value && isDay(value));
  const zone = hasDays && !errorAt("zone") ? (filters.zone ?? "UTC") : ownZone;

  return (
    <form
      ref={form}
      aria-label="Filters"
      onSubmit={submit}
      className="grid grid-cols-2 items-start gap-3 sm:grid-cols-4"
    >
      <Field label="Search" error={errorAt("q")} className="col-span-2">
        <Input
          name="q"
          type="search"
          defaultValue={filters.q}
          maxLength={MAX_ID_LENGTH}
          placeholder="An order number, or any other value in a call"
          autoCapitalize="none"
        />
      </Field>
      <Field label="Action" error={errorAt("action")} className="col-span-2">
        <ActionPicker value={actions} onChange={setActions} />
      </Field>
      <input type="hidden" name="action" value={actions} />
      <Field label="Person or agent" error={errorAt("actor")}>
        <Input name="actor" defaultValue={filters.actor} placeholder="Email or agent name" autoCapitalize="none" />
      </Field>
      <Field label="About agent" error={errorAt("agent")}>
        <Input name="agent" defaultValue={filters.agent} placeholder="Any agent" autoCapitalize="none" />
      </Field>
      <Field label="Tool" error={errorAt("tool")}>
        <Input name="tool" defaultValue={filters.tool} placeholder="Any tool" autoCapitalize="none" />
      </Field>
      <Field label="Review" error={errorAt("review") && "Give a number, such as 42, or a review's id"}>
        <Input name="review" defaultValue={filters.review} placeholder="Number or id" autoCapitalize="none" />
      </Field>
      <Field
        label="From"
        error={errorAt("from") ?? errorAt("zone")}
        hint={ownZone && zone !== ownZone && `These are days in ${zone}.`}
      >
        <Input name="from" {...dateField(filters.from)} />
      </Field>
      <Field label="To" error={errorAt("to")}>
        <Input name="to" {...dateField(filters.to)} />
      </Field>
      <input type="hidden" name="zone" value={zone} />
      {filters.row && (
        <Field label="Row" error={errorAt("id") && "Give a row's number"}>
          <Input name="row" defaultValue={filters.row} />
        </Field>
      )}
      {/* Enter presses the first of these. */}
      <div className="col-span-2 flex flex-wrap gap-2 sm:mt-6.5">
        <Button type="submit" aria-busy={pending} className="aria-busy:opacity-60 max-sm:flex-1">
          Filter
        </Button>
        {isFiltered(filters) && (
          <Button variant="ghost" onClick={clear}>
            Clear
          </Button>
        )}
        <span className="ml-auto flex gap-2">
          <ExportButtons />
        </span>
      </div>
    </form>
  );
}
