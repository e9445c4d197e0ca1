import { Plus } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/section";
import type { User } from "@/lib/accounts/types";
import { DEFAULT_QUEUE, MANAGERS_QUEUE } from "@/lib/base/actors";
import type { PolicyIssue, Queue } from "@/lib/policy/types";
import { type Edit, removeItem, saveQueue } from "./edits";
import { QueueDialog } from "./queue-dialog";
import { issuesAt } from "./words";

const LISTED_MEMBERS = 12;
const BY_ROLE = new Map([
  [DEFAULT_QUEUE, "Every operator"],
  [MANAGERS_QUEUE, "Every manager and admin"],
]);

function describeMembers(queue: Queue): string {
  const leads = new Set(queue.leads);
  const people = [
    ...[...leads].map((email) => `${email} (lead)`),
    ...queue.members.filter((email) => !leads.has(email)),
  ];
  const more = people.length > LISTED_MEMBERS && `and ${people.length - LISTED_MEMBERS} more`;
  return [BY_ROLE.get(queue.name), ...people.slice(0, LISTED_MEMBERS), more].filter(Boolean).join(", ") || "No members";
}

interface QueueListProps {
  queues: Queue[];
  /** The names of the queues in the policy that is in force. */
  inForce: string[];
  users: User[];
  issues: PolicyIssue[];
  onEdit: (edit: Edit) => void;
}

export function QueueList({ queues, inForce, users, issues, onEdit }: QueueListProps) {
  const [open, setOpen] = useState<Queue & { index: number }>();
  const end = queues.length;
  const unlisted = [...BY_ROLE.keys()].filter((name) => !queues.some((queue) => queue.name === name));
  const rows = [
    ...queues.map((queue, index) => ({ ...queue, index })),
    ...unlisted.map((name) => ({ name, members: [], index: end })),
  ];

  function finish(edit: Edit) {
    onEdit(edit);
    setOpen(undefined);
  }

  return (
    <Section
      title="Queues"
      description="Operators see and decide only what is in their queues. A lead also reads the queue’s history and insights. Managers and admins may decide in all."
      aside={
        <Button onClick={() => setOpen({ name: "", members: [], index: end })}>
          <Plus aria-hidden />
          Add queue
        </Button>
      }
    >
      <ul aria-label="Queues" className="divide-y rounded-lg border">
        {rows.map((queue, at) => (
          <li key={at} className="flex items-center gap-3 px-3 py-2.5">
            <div className="grid min-w-0 flex-1 gap-x-4 wrap-anywhere sm:grid-cols-[10rem_minmax(0,1fr)]">
              <span className="font-medium">{queue.name}</span>
              <span className="text-muted">{describeMembers(queue)}</span>
              <span className="text-xs text-danger empty:hidden sm:col-start-2">
                {issuesAt(issues, `/queues/${queue.index}`)[0]?.detail}
              </span>
            </div>
            {(queue.name !== DEFAULT_QUEUE || queue.index < end) && (
              <Button
                size="sm"
                className="-my-1"
                aria-label={`Edit the queue ${queue.name}`}
                onClick={() => setOpen(queue)}
              >
                Edit
              </Button>
            )}
          </li>
        ))}
      </ul>
      {open && (
        <QueueDialog
          queue={open}
          users={users}
          isBuiltIn={BY_ROLE.has(open.name)}
          taken={rows.map(({ name }) => name).filter((name) => name !== open.name)}
          onSave={(queue) => finish(saveQueue(open.index, queue, inForce))}
          onRemove={open.index < end ? () => finish(removeItem("queues", open.index)) : undefined}
          onClose={() => setOpen(undefined)}
        />
      )}
    </Section>
  );
}
