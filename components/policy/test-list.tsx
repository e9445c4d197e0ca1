import { Trash2 } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/section";
import { AgentLine } from "@/components/values/agent-text";
import { truncate } from "@/lib/base/text";
import type { PolicyIssue } from "@/lib/policy/types";
import { type Edit, removeItem } from "./edits";
import type { TestFields } from "./outline";
import { issuesAt } from "./words";

interface TestListProps {
  tests: TestFields[];
  issues: PolicyIssue[];
  onEdit: (edit: Edit) => void;
}

export function TestList({ tests, issues, onEdit }: TestListProps) {
  return (
    <Section
      title="Tests"
      description="A policy that fails one of its tests is not applied. Add one from the menu of any review, or write it in the YAML."
    >
      {tests.length > 0 && (
        <ul aria-label="Tests" className="divide-y rounded-lg border">
          {tests.map(({ name, call, expect }, index) => (
            <li key={index} className="flex items-start gap-2 py-2 pr-1.5 pl-4">
              <div className="min-w-0 flex-1 space-y-0.5 wrap-anywhere">
                <AgentLine text={name} className="block font-medium" />
                <AgentLine mono text={truncate(call, 200)} className="block text-xs" />
                <AgentLine text={`Expects ${expect}`} className="block text-muted" />
                {issuesAt(issues, `/tests/${index}`).map(({ detail }) => (
                  <AgentLine key={detail} text={detail} className="block text-danger" />
                ))}
              </div>
              <Button
                variant="ghost"
                aria-label={`Remove the test ${name}`}
                onClick={() => onEdit(removeItem("tests", index))}
              >
                <Trash2 aria-hidden />
              </Button>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
