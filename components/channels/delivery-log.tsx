"use client";

import { Send } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect, useOptimistic, useTransition } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { EmptyState } from "@/components/ui/empty-state";
import { Field } from "@/components/ui/field";
import { Section } from "@/components/ui/section";
import { Select } from "@/components/ui/select";
import { ActionsTh, Table, Th } from "@/components/ui/table";
import type { ListedChannel, ListedDelivery } from "@/lib/notifications/types";
import { DeliveryRow } from "./delivery-row";
import { deliveriesHref, type LogFilters, STATES } from "./words";

const REFRESH_MS = 2000;

interface DeliveryLogProps {
  page: { items: ListedDelivery[]; next_cursor: string | null };
  filters: LogFilters;
  channels: ListedChannel[];
}

function Filters({ filters, channels }: Omit<DeliveryLogProps, "page">) {
  const router = useRouter();
  const [, startTransition] = useTransition();
  const [{ channel = "", state = "" }, show] = useOptimistic(filters);
  const apply = (change: LogFilters) =>
    startTransition(() => {
      const next = { channel, state, ...change };
      show(next);
      router.push(deliveriesHref(next));
    });
  return (
    <div className="grid max-w-lg grid-cols-2 gap-3">
      <Field label="Channel">
        <Select value={channel} onChange={({ target }) => apply({ channel: target.value })}>
          <option value="">Any channel</option>
          {channel && !channels.some(({ id }) => id === channel) && <option value={channel}>A deleted channel</option>}
          {channels.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="State">
        <Select value={state} onChange={({ target }) => apply({ state: target.value })}>
          <option value="">Any state</option>
          {Object.entries(STATES).map(([value, { label }]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
    </div>
  );
}

export function DeliveryLog({ page: { items, next_cursor }, filters, channels }: DeliveryLogProps) {
  const router = useRouter();
  const isMoving = items.some(({ state }) => state === "queued" || state === "retrying");
  useEffect(() => {
    if (!isMoving) return;
    const timer = setInterval(() => document.hidden || router.refresh(), REFRESH_MS);
    return () => clearInterval(timer);
  }, [isMoving, router]);

  const isFiltered = Object.values(filters).some(Boolean);
  const failing = channels.filter(({ failing_since }) => failing_since);
  return (
    <Section title="Deliveries" description="Each notice of the last 30 days, newest first." className="space-y-4">
      {failing.map(({ id, name, enabled, last_error }) => (
        <Callout key={id} tone="danger" title={`${name} is failing${enabled ? "" : " and disabled"}`}>
          {last_error}
        </Callout>
      ))}
      <Filters filters={filters} channels={channels} />
      {items.length === 0 ? (
        <EmptyState
          icon={Send}
          title={isFiltered ? "No delivery matches" : "Nothing has been sent yet"}
          className="rounded-lg border border-dashed"
          action={
            isFiltered ? (
              <ButtonLink href={deliveriesHref({})}>Clear filters</ButtonLink>
            ) : (
              <ButtonLink href="/settings/channels">Go to channels</ButtonLink>
            )
          }
        />
      ) : (
        <Table label="Deliveries">
          <thead>
            <tr>
              <Th className="md:w-[34%]">Notice</Th>
              <Th className="w-1/5 max-md:hidden">Channel</Th>
              <Th className="max-md:hidden">State</Th>
              <ActionsTh />
            </tr>
          </thead>
          <tbody>
            {items.map((delivery) => (
              <DeliveryRow key={delivery.id} delivery={delivery} />
            ))}
          </tbody>
        </Table>
      )}
      {(filters.cursor || next_cursor) && (
        <nav aria-label="Pages" className="flex justify-end gap-2">
          {filters.cursor && <ButtonLink href={deliveriesHref({ ...filters, cursor: "" })}>Newest</ButtonLink>}
          {next_cursor && <ButtonLink href={deliveriesHref({ ...filters, cursor: next_cursor })}>Older</ButtonLink>}
        </nav>
      )}
    </Section>
  );
}
