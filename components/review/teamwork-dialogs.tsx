import { useState } from "react";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import { Textarea } from "@/components/ui/textarea";
import { Time } from "@/components/ui/time";
import { useSurroundings } from "@/components/workspace/use-surroundings";
import type { ReviewHead } from "@/lib/reviews/types";
import { assignAction, extendAction, moveAction } from "@/web/actions/teamwork";
import { ChangeDialog } from "./change-dialog";

interface Props {
  review: ReviewHead;
  onClose: () => void;
}

const EXTENSIONS = [
  [1, "1 hour"],
  [4, "4 hours"],
  [24, "1 day"],
  [72, "3 days"],
  [168, "1 week"],
] as const;

const unread = ({ data, isError }: ReturnType<typeof useSurroundings>) =>
  !data && (isError ? "The server did not answer. This page keeps trying." : "Loading…");

function NoteField({ value, onChange }: { value: string; onChange: (note: string) => void }) {
  return (
    <Field label="Why" hint="Optional. Colleagues see it in the timeline.">
      <Textarea rows={2} value={value} onChange={(event) => onChange(event.target.value)} />
    </Field>
  );
}

export function AssignDialog({ review: { id, assignee, queue }, onClose }: Props) {
  const surroundings = useSurroundings(id);
  const [email, setEmail] = useState(assignee?.name ?? "");
  return (
    <ChangeDialog
      id={id}
      title="Assign this review"
      description="It shows who is working on it, and lapses after 30 minutes. Anyone in the queue can still decide."
      confirmLabel={email || !assignee ? "Assign" : "Unassign"}
      action={email || assignee ? () => assignAction(id, email || null) : null}
      onClose={onClose}
    >
      <Field label="Assignee" hint={unread(surroundings) || `Those who may decide in the ${queue} queue.`}>
        <Select value={email} onChange={(event) => setEmail(event.target.value)}>
          <option value="">Nobody</option>
          {surroundings.data?.assignable.map((person) => (
            <option key={person.id} value={person.email}>
              {person.name && person.name !== person.email ? `${person.name} (${person.email})` : person.email}
            </option>
          ))}
        </Select>
      </Field>
    </ChangeDialog>
  );
}

export function MoveDialog({ review, onClose }: Props) {
  const surroundings = useSurroundings(review.id);
  const queues = surroundings.data?.queues ?? [];
  const [chosen, setChosen] = useState("");
  const [note, setNote] = useState("");
  const queue = chosen || queues[0];
  const hint = queues.length
    ? "If you are not a member of it, you may no longer see the review."
    : "There is no other queue to which you may move it.";
  return (
    <ChangeDialog
      id={review.id}
      title="Move this review"
      description={`It is in the ${review.queue} queue. Its deadline and the approvals that it needs stay as they are.`}
      confirmLabel="Move"
      action={queue ? () => moveAction(review.id, { queue, note }) : null}
      onClose={onClose}
    >
      <Field label="To the queue" hint={unread(surroundings) || hint}>
        <Select value={queue ?? ""} onChange={(event) => setChosen(event.target.value)}>
          {queues.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      </Field>
      <NoteField value={note} onChange={setNote} />
    </ChangeDialog>
  );
}

export function ExtendDialog({ review, onClose }: Props) {
  // Fixed as the dialog opens, so that sending it again cannot extend it twice.
  const [was] = useState(review.deadline);
  const [hours, setHours] = useState("1");
  const [until, setUntil] = useState("");
  const [note, setNote] = useState("");
  const deadline: string | null = new Date(hours ? Date.parse(was) + Number(hours) * 3_600_000 : until).toJSON();
  return (
    <ChangeDialog
      id={review.id}
      title="Extend the deadline"
      description={
        <>
          It is due on <Time at={was} format="minute" />. The agent may stop waiting sooner.
        </>
      }
      confirmLabel="Extend"
      action={deadline ? () => extendAction(review.id, { deadline, note }) : null}
      onClose={onClose}
    >
      <Field
        label="Extend by"
        hint={
          hours &&
          deadline && (
            <>
              It will be due on <Time at={deadline} format="minute" />.
            </>
          )
        }
      >
        <Select value={hours} onChange={(event) => setHours(event.target.value)}>
          {EXTENSIONS.map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
          <option value="">Until a set time</option>
        </Select>
      </Field>
      {!hours && (
        <Field label="New deadline" hint="In your time zone, and at most 30 days from now.">
          <Input type="datetime-local" value={until} onChange={(event) => setUntil(event.target.value)} />
        </Field>
      )}
      <NoteField value={note} onChange={setNote} />
    </ChangeDialog>
  );
}

export { RunDialog } from "@/components/runs/run-dialog";
