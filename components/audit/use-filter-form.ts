import { useRouter } from "next/navigation";
import { type FormEvent, useEffect, useRef, useState, useTransition } from "react";
import { auditHref, exportHref, type Filters, readFilters } from "./filters";

const download = (href: string) => Object.assign(document.createElement("a"), { href, download: "" }).click();

/** Keeps the form and the address in step. `usable` is false if the server refused the filters in the address. */
export function useFilterForm(filters: Filters, usable: boolean) {
  const router = useRouter();
  const [pending, startTransition] = useTransition();
  const [actions, setActions] = useState(filters.action ?? "");
  const [wanted, setWanted] = useState<{ address: string; format: string } | null>(null);
  const form = useRef<HTMLFormElement>(null);
  const address = auditHref({ ...filters, cursor: undefined });
  /** The address that the form was last filled from, or sent to. */
  const known = useRef(address);

  function fill(values: Filters) {
    for (const input of form.current?.querySelectorAll<HTMLInputElement>("input:not([type=hidden])") ?? [])
      input.value = values[input.name as keyof Filters] ?? "";
    setActions(values.action ?? "");
  }

  // Back and links refill the form. Its own search does not, so what was typed while that loaded stays.
  useEffect(() => {
    if (known.current !== address) fill(filters);
    known.current = address;
  }, [address]);

  // An export waits for its rows to show, so that the page and the file agree, and a bad filter is named in the form.
  useEffect(() => {
    if (!wanted || pending) return;
    if (usable && wanted.address === address) download(exportHref(filters, wanted.format));
    setWanted(null);
  }, [wanted, pending, usable, address, filters]);

  function go(to: string) {
    known.current = to;
    startTransition(() => router.push(to));
  }

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const { submitter } = event.nativeEvent as SubmitEvent;
    const { format, ...values } = Object.fromEntries(new FormData(event.currentTarget, submitter));
    const to = auditHref(readFilters(values));
    if (typeof format === "string") setWanted({ address: to, format });
    if (!format || to !== address || pending) go(to);
  }

  function clear() {
    fill({});
    go("/audit");
  }

  return { form, pending, actions, setActions, submit, clear };
}
