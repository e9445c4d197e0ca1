import { KIND_NAMES } from "@/components/labels/kind-words";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Textarea } from "@/components/ui/textarea";
import { LEVELS } from "@/lib/reviews/types";
import { asOptions, Group, splitList, Ticks } from "./controls";
import { setTest, type Value } from "./edits";
import type { FieldsProps } from "./rule-form";

const EXAMPLES = [
  'args.amount <= 50 && args.currency == "USD"',
  'args.to.endsWith("@example.com")',
  'args.environment in ["dev", "staging"]',
  "shell(args.command).read_only",
  "sql(args.query).read_only",
  'now.getHours("Europe/Paris") < 18',
];

export function WhenFields({ rule: { when, effect }, index, errorAt, onEdit }: FieldsProps) {
  const set = (test: string, value: Value) => onEdit(setTest(index, test, value));
  const names = (test: "agent" | "tool") => (
    <Input
      spellCheck={false}
      autoCapitalize="none"
      placeholder={`Any ${test}`}
      defaultValue={when[test].join(", ")}
      onChange={({ target }) => set(test, splitList(target.value))}
    />
  );
  const hint = "Names with commas between them. * stands for any text.";
  // A test that the effect does not take stays on show while it is set: dropping it would widen the rule.
  return (
    <Group legend="When">
      <Field label="Agent" hint={hint} error={errorAt("when/agent")}>
        {names("agent")}
      </Field>
      {(effect !== "forward" || when.tool.length > 0) && (
        <Field label="Tool" hint={hint} error={errorAt("when/tool")}>
          {names("tool")}
        </Field>
      )}
      {((effect !== "allow" && effect !== "forward") || when.kind.length > 0) && (
        <Ticks
          legend="Kind (any, if none is ticked)"
          options={Object.entries(KIND_NAMES)}
          values={when.kind}
          error={errorAt("when/kind")}
          onChange={(kinds) => set("kind", kinds)}
        />
      )}
      {(effect !== "allow" || when.priority.length > 0) && (
        <Ticks
          legend="Priority (any, if none is ticked)"
          options={asOptions(LEVELS)}
          values={when.priority}
          error={errorAt("when/priority")}
          onChange={(levels) => set("priority", levels)}
        />
      )}
      <div className="min-w-0 space-y-1.5 sm:col-span-2">
        <Field
          label="Condition"
          error={errorAt("when/condition")}
          hint={`Optional, in CEL, over ${effect === "allow" ? "args, tool, agent, read_only_hint and now" : "args, tool, agent, read_only_hint, now, kind, priority and payload"}. If it cannot be evaluated, a person decides.`}
        >
          <Textarea
            rows={2}
            spellCheck={false}
            autoCapitalize="none"
            className="font-mono"
            defaultValue={when.condition}
            onChange={({ target }) => set("condition", target.value.trim())}
          />
        </Field>
        <details className="text-xs text-muted">
          <summary className="w-fit rounded-sm py-1">Examples</summary>
          <ul className="space-y-1 pl-3 font-mono wrap-anywhere text-ink">
            {EXAMPLES.map((example) => (
              <li key={example}>{example}</li>
            ))}
          </ul>
        </details>
      </div>
    </Group>
  );
}
