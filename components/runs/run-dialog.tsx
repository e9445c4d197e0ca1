import { useQueryClient } from "@tanstack/react-query";
import { ActionDialog } from "@/components/forms/action-dialog";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/textarea";
import { AgentLine } from "@/components/values/agent-text";
import { type RunRef, startRunAction, stopRunAction } from "@/web/actions/sessions";

const WORDS = {
  stop: {
    title: "Stop this run?",
    effect:
      "Its waiting reviews are rejected, its grants end, and its further calls are refused until a person starts it again. A tool that is already running is not interrupted.",
    label: "Stop the run",
    hint: "Optional. The agent is told, with each call that is refused.",
    send: stopRunAction,
  },
  start: {
    title: "Start this run again?",
    effect: "Its new calls go through the policy again. What the stop rejected or ended stays so.",
    label: "Start the run",
    hint: "Optional. For the audit history.",
    send: startRunAction,
  },
};

export type RunChange = keyof typeof WORDS;

export function RunDialog({ change, run, onClose }: { change: RunChange; run: RunRef; onClose: () => void }) {
  const client = useQueryClient();
  const { title, effect, label, hint, send } = WORDS[change];
  async function submit(value: (name: string) => string) {
    const result = await send(run, value("note"));
    if (result.ok) await client.invalidateQueries();
    return result;
  }
  return (
    <ActionDialog
      title={title}
      description={<AgentLine text={`The run ${run.session_id} of ${run.agent}. ${effect}`} />}
      confirmLabel={label}
      danger={change === "stop"}
      submit={submit}
      onClose={onClose}
    >
      <Field label="Why" hint={hint}>
        <Textarea name="note" rows={2} />
      </Field>
    </ActionDialog>
  );
}
