import { Trash2 } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import type { PolicyIssue } from "@/lib/policy/types";
import { type Edit, setSettings } from "./edits";
import { EffectFields } from "./effect-fields";
import { CeilingFields, LimitFields } from "./limit-fields";
import type { RuleFields } from "./outline";
import { WhenFields } from "./when-fields";
import { issuesAt } from "./words";

export interface FieldsProps {
  rule: RuleFields;
  index: number;
  errorAt: (field: string) => string | undefined;
  onEdit: (edit: Edit) => void;
}

interface RuleFormProps extends Omit<FieldsProps, "errorAt"> {
  queues: string[];
  agents: string[];
  issues: PolicyIssue[];
  onClose: () => void;
  onRemove: () => void;
}

/** Every keystroke goes into the working copy. Text fields hold their own text, so that tidying never disturbs typing. */
export function RuleForm({ rule, index, queues, agents, issues, onEdit, onClose, onRemove }: RuleFormProps) {
  const errorAt = (field: string) => issuesAt(issues, `/rules/${index}/${field}`)[0]?.detail;
  const fields = { rule, index, errorAt, onEdit };
  return (
    <div className="space-y-5 border-t bg-canvas px-3 py-4 sm:px-10">
      <Field label="Name" error={errorAt("name")} hint="Reviews and the audit history show it." className="max-w-sm">
        <Input
          defaultValue={rule.name}
          onChange={({ target }) => onEdit(setSettings(index, { name: target.value.trim() }))}
        />
      </Field>
      <WhenFields {...fields} />
      <EffectFields {...fields} queues={queues} agents={agents} />
      <LimitFields {...fields} />
      <CeilingFields {...fields} />
      <div className="flex justify-between gap-2">
        <Button onClick={onClose}>Done</Button>
        <Button variant="ghost" className="text-danger hover:text-danger" onClick={onRemove}>
          <Trash2 aria-hidden />
          Remove rule
        </Button>
      </div>
    </div>
  );
}
