"use client";

import { Trash2 } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/section";
import { AgentText } from "@/components/values/agent-text";
import { useReplies } from "@/components/workspace/use-replies";
import { truncate } from "@/lib/base/text";

export function RepliesSection() {
  const { replies, error, remove } = useReplies();
  return (
    <Section
      title="Saved replies"
      description="Notes that you can add to a decision with one click. Only you see them."
    >
      {replies?.length === 0 && (
        <p className="text-muted">To save one, type a note in a decision and choose “Save as a reply”.</p>
      )}
      <ul className="divide-y rounded-lg border empty:hidden">
        {replies?.map(({ id, text }) => (
          <li key={id} className="flex items-center justify-between gap-3 py-1 pr-1 pl-3">
            <AgentText text={text} className="min-w-0" />
            <Button
              variant="ghost"
              size="icon"
              aria-label={`Remove “${truncate(text, 40)}”`}
              onClick={() => remove(id)}
            >
              <Trash2 aria-hidden />
            </Button>
          </li>
        ))}
      </ul>
      {error && (
        <p role="alert" className="text-danger">
          {error}
        </p>
      )}
    </Section>
  );
}
