"use client";

import Link from "next/link";
import { useState } from "react";
import { ActionDialog } from "@/components/forms/action-dialog";
import { Form, Submit, TextField } from "@/components/forms/form";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/section";
import { Table, Td, Th } from "@/components/ui/table";
import { AgentLine } from "@/components/values/agent-text";
import { describeErasure, describeKept, PLACE_NAMES } from "@/lib/erasure/describe";
import type { Erasure, Holder } from "@/lib/erasure/types";
import type { ActionResult } from "@/web/action";
import { eraseAction, previewErasureAction } from "@/web/actions/erasure";

function Holders({ title, holders, count }: { title: string; holders: Holder[]; count: number }) {
  if (count === 0) return null;
  return (
    <Section level={3} title={title} aside={count > holders.length ? `The first ${holders.length} of ${count}` : count}>
      <Table label={title}>
        <thead>
          <tr>
            <Th>Review</Th>
            <Th className="max-sm:hidden">Agent</Th>
            <Th className="max-sm:hidden">Status</Th>
            <Th>Found in</Th>
          </tr>
        </thead>
        <tbody>
          {holders.map(({ id, number, title, agent, status, found_in }) => (
            <tr key={id}>
              <Td className="wrap-anywhere">
                <Link href={`/reviews/${id}`} target="_blank" prefetch={false} className="link">
                  #{number}
                </Link>{" "}
                <AgentLine text={title} />
              </Td>
              <Td className="max-sm:hidden">{agent}</Td>
              <Td className="capitalize max-sm:hidden">{status}</Td>
              <Td className="text-muted">{found_in.map((place) => PLACE_NAMES[place]).join(", ")}</Td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}

export function ErasureForm() {
  // The result keeps the text that it is for, so that what is erased is what was shown.
  const [shown, setShown] = useState<{ match: string; result: Erasure } | null>(null);
  const [confirming, setConfirming] = useState(false);

  async function show(match: string, request: Promise<ActionResult<Erasure>>) {
    const reply = await request;
    if (reply.ok) setShown({ match: match.trim(), result: reply.value });
    return reply;
  }

  function find(match: string) {
    setShown(null);
    return show(match, previewErasureAction(match));
  }

  const result = shown?.result;
  const kept = result ? describeKept(result) : [];
  return (
    <Section
      title="Erase a customer"
      description="Find every review that holds a text, check what would go, and purge it. Who decided what, and when, stays on record."
      className="space-y-5"
    >
      <Form submit={(value) => find(value("match"))} className="max-w-md items-start *:first:w-full">
        <TextField
          name="match"
          label="Text"
          autoComplete="off"
          autoCapitalize="none"
          spellCheck={false}
          hint="Such as an email address or a customer number. It matches in any case, and inside longer words."
        />
        <Submit variant="secondary">Find</Submit>
      </Form>
      {shown && result && (
        <>
          <Callout
            role="status"
            tone={result.dry_run ? "neutral" : "success"}
            title={describeErasure(result)}
            action={
              result.dry_run &&
              result.purged + result.other_records > 0 && (
                <Button variant="danger" onClick={() => setConfirming(true)}>
                  Erase
                </Button>
              )
            }
          >
            {kept.length > 0 && kept.map((sentence) => <p key={sentence}>{sentence}</p>)}
          </Callout>
          <Holders
            title={result.dry_run ? "To be purged" : "Purged"}
            holders={result.purged_reviews}
            count={result.purged}
          />
          <Holders title="Open, and left as they are" holders={result.open_reviews} count={result.open} />
          {confirming && (
            <ActionDialog
              title={`Erase “${shown.match}”?`}
              description="Each ended review that holds it loses its whole payload, its result, its notes and its comments. This cannot be undone. Backups and messages that were already sent are not changed."
              confirmLabel="Erase for good"
              danger
              submit={() => show(shown.match, eraseAction(shown.match, result.purged))}
              onClose={() => setConfirming(false)}
            />
          )}
        </>
      )}
    </Section>
  );
}
