import { useQueryState } from "nuqs";
import { useEffect, useRef } from "react";
import { Callout } from "@/components/ui/callout";
import type { PolicyIssue } from "@/lib/policy/types";
import type { Outline } from "./outline";
import { placeOf } from "./words";

interface FaultsProps {
  issues: PolicyIssue[];
  outline: Outline | null;
  onShow: (issue: PolicyIssue) => void;
}

/** It takes the focus when it appears. */
export function Faults({ issues, outline, onShow }: FaultsProps) {
  const [tab] = useQueryState("tab");
  const callout = useRef<HTMLDivElement>(null);
  useEffect(() => callout.current?.focus(), []);
  return (
    <Callout
      ref={callout}
      tabIndex={-1}
      tone="danger"
      role="alert"
      className="scroll-mt-20"
      title="The working copy is not valid. The policy in force has not changed."
    >
      <ul>
        {issues.map((issue, index) => (
          <li key={index}>
            <button type="button" className="link py-0.5 text-left" onClick={() => onShow(issue)}>
              {placeOf(issue, outline, tab === "yaml")}
            </button>
            : {issue.detail}
          </li>
        ))}
      </ul>
    </Callout>
  );
}
