import { type FormEvent, useState } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { Dialog, DialogCancel, DialogFooter } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import type { User } from "@/lib/accounts/types";
import { peopleOf, type Queue } from "@/lib/policy/types";

const FILTER_FROM = 8;

interface QueueDialogProps {
  queue: Queue;
  users: User[];
  isBuiltIn: boolean;
  /** The other queues' names. */
  taken: string[];
  onSave: (queue: Queue) => void;
  onRemove?: () => void;
  onClose: () => void;
}

/** Those who can decide, after any listed address that cannot, so that it can be taken off. */
function candidates(users: User[], members: string[]): { email: string; detail: string }[] {
  const deciders = users.filter(({ role, status }) => role !== "auditor" && status !== "disabled");
  const known = new Set(deciders.map(({ email }) => email));
  return [
    ...[...new Set(members)]
      .filter((email) => !known.has(email))
      .map((email) => ({ email, detail: "Not a user who can decide" })),
    ...deciders.map(({ email, name, role }) => ({ email, detail: `${name}, ${role}` })),
  ];
}

const toggled = (emails: string[], email: string, isIn: boolean) =>
  isIn ? [...emails, email] : emails.filter((other) => other !== email);

export function QueueDialog({ queue, users, isBuiltIn, taken, onSave, onRemove, onClose }: QueueDialogProps) {
  const [name, setName] = useState(queue.name);
  const [members, setMembers] = useState(peopleOf(queue));
  const [leads, setLeads] = useState(queue.leads ?? []);
  const [filter, setFilter] = useState("");
  const [error, setError] = useState("");
  const people = candidates(users, peopleOf(queue));
  const shown = people.filter(({ email, detail }) =>
    `${email} ${detail}`.toLowerCase().includes(filter.trim().toLowerCase()),
  );

  function submit(event: FormEvent) {
    event.preventDefault();
    const tidy = name.trim().toLowerCase();
    if (!tidy) setError("Give the queue a name");
    else if (taken.includes(tidy)) setError("This name is already taken");
    else {
      const leading = leads.filter((email) => members.includes(email));
      const listed = members.filter((email) => !leading.includes(email) || queue.members.includes(email));
      onSave({ name: tidy, members: listed, leads: leading });
    }
  }

  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={queue.name ? `Edit the queue ${queue.name}` : "Add a queue"}
      description="This changes your working copy only. The dry run says what it does to waiting reviews and to channels."
    >
      <form onSubmit={submit} className="flex flex-col gap-4">
        {!isBuiltIn && (
          <Field label="Name" error={error}>
            <Input autoCapitalize="none" value={name} onChange={({ target }) => setName(target.value)} />
          </Field>
        )}
        <fieldset className="min-w-0 space-y-1.5">
          <legend className="mb-1.5 font-medium">Members ({members.length})</legend>
          {people.length >= FILTER_FROM && (
            <Input
              type="search"
              aria-label="Find a user"
              placeholder="Find a user"
              value={filter}
              onChange={({ target }) => setFilter(target.value)}
              onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
            />
          )}
          <div className="max-h-64 divide-y overflow-y-auto rounded-lg border">
            {shown.map(({ email, detail }) => (
              <div key={email} className="flex items-center gap-3 pr-3 hover:bg-canvas">
                <Checkbox
                  className="min-w-0 flex-1 px-3 py-1.5 wrap-anywhere max-md:py-1.5"
                  checked={members.includes(email)}
                  onChange={({ target }) => setMembers(toggled(members, email, target.checked))}
                  label={
                    <>
                      {email} <bdi className="block text-xs text-muted">{detail}</bdi>
                    </>
                  }
                />
                {members.includes(email) && (
                  <Checkbox
                    checked={leads.includes(email)}
                    onChange={({ target }) => setLeads(toggled(leads, email, target.checked))}
                    label="Lead"
                    aria-description={email}
                  />
                )}
              </div>
            ))}
            {shown.length === 0 && <p className="px-3 py-2 text-muted">No user matches.</p>}
          </div>
        </fieldset>
        <DialogFooter>
          {onRemove && (
            <Button variant="ghost" className="mr-auto text-danger hover:text-danger" onClick={onRemove}>
              {isBuiltIn ? "Remove members" : "Remove queue"}
            </Button>
          )}
          <DialogCancel />
          <Button type="submit" variant="primary">
            Done
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
