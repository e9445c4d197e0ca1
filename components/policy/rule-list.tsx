import { ArrowDown, ArrowUp, CircleAlert, Plus } from "lucide-react";
import { useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { Section } from "@/components/ui/section";
import type { PolicyIssue } from "@/lib/policy/types";
import { type Edit, insertRule, moveRule, removeItem } from "./edits";
import type { RuleFields } from "./outline";
import { RuleForm } from "./rule-form";
import { RuleSummary } from "./rule-summary";
import { issuesAt, ruleName } from "./words";

interface RuleListProps {
  rules: RuleFields[];
  queues: string[];
  agents: string[];
  issues: PolicyIssue[];
  /** The rule whose form is open. */
  open: number | null;
  onOpen: (index: number | null) => void;
  onEdit: (edit: Edit) => void;
}

const MOVES = [
  { word: "up", step: -1, Icon: ArrowUp },
  { word: "down", step: 1, Icon: ArrowDown },
];

export function RuleList({ rules, queues, agents, issues, open, onOpen, onEdit }: RuleListProps) {
  const list = useRef<HTMLOListElement>(null);
  const adder = useRef<HTMLButtonElement>(null);
  const [said, setSaid] = useState("");

  /** Makes a change, and takes the focus to a control of the rule that is then at `index`. */
  function change(run: () => void, index: number, control: string) {
    flushSync(run);
    (list.current?.children[index]?.querySelector<HTMLElement>(control) ?? adder.current)?.focus();
  }

  function add() {
    onEdit(insertRule(rules.length, { name: "", effect: "review" }));
    onOpen(rules.length);
  }

  function move(rule: RuleFields, from: number, to: number) {
    onEdit(moveRule(from, to));
    onOpen(null);
    setSaid(`${ruleName(rule)} is now rule ${to + 1} of ${rules.length}.`);
  }

  function remove(rule: RuleFields, index: number) {
    onEdit(removeItem("rules", index));
    onOpen(null);
    setSaid(`${ruleName(rule)} is removed from the working copy.`);
  }

  return (
    <Section
      title="Rules"
      description="The first rule that matches decides what happens."
      aside={
        <Button ref={adder} onClick={() => change(add, rules.length, "input")}>
          <Plus aria-hidden />
          Add rule
        </Button>
      }
    >
      <div className="overflow-hidden rounded-lg border">
        <ol ref={list} aria-label="Rules">
          {rules.map((rule, index) => {
            const faults = issuesAt(issues, `/rules/${index}`);
            return (
              <li key={index} className="border-b">
                <div className={cn("flex items-start pr-1.5", open !== index && "hover:bg-canvas")}>
                  <button
                    type="button"
                    aria-expanded={open === index}
                    onClick={() => onOpen(open === index ? null : index)}
                    className="flex min-w-0 flex-1 gap-3 px-3 py-2.5 text-left focus-visible:-outline-offset-2"
                  >
                    <span className="min-w-4 text-center text-muted tabular-nums">{index + 1}</span>
                    <RuleSummary rule={rule} />
                    {faults.length > 0 && (
                      <CircleAlert role="img" aria-label="Has a fault" className="mt-1.5 size-4 shrink-0 text-danger" />
                    )}
                  </button>
                  <div className="flex py-2 max-sm:flex-col max-sm:py-0">
                    {MOVES.map(({ word, step, Icon }) => (
                      // Not `disabled`, which would drop the focus when the rule reaches an end.
                      <Button
                        key={word}
                        variant="ghost"
                        size="icon"
                        data-move={word}
                        aria-label={`Move ${ruleName(rule)} ${word}`}
                        aria-disabled={!rules[index + step]}
                        className="aria-disabled:pointer-events-none aria-disabled:opacity-30"
                        onClick={() =>
                          rules[index + step] &&
                          change(() => move(rule, index, index + step), index + step, `[data-move=${word}]`)
                        }
                      >
                        <Icon aria-hidden />
                      </Button>
                    ))}
                  </div>
                </div>
                {open === index && (
                  <RuleForm
                    {...{ rule, index, queues, agents, onEdit }}
                    issues={faults}
                    onClose={() => change(() => onOpen(null), index, "button")}
                    onRemove={() => change(() => remove(rule, index), index, "button")}
                  />
                )}
              </li>
            );
          })}
        </ol>
        <p className="bg-canvas py-2.5 pr-3 pl-10 text-muted">
          {rules.length ? "Anything else goes" : "There are no rules yet, so everything goes"} to a person in the
          default queue, except routine snapshots.
        </p>
      </div>
      <p role="status" className="sr-only">
        {said}
      </p>
    </Section>
  );
}
