import { useEffect, useState } from "react";
import { callAction, type Failure } from "@/components/browser/requests";
import type { DryRun, PolicyIssue } from "@/lib/policy/types";
import { dryRunPolicyAction, validatePolicyAction } from "@/web/actions/policy";
import type { Suggested } from "./suggestion";

const TYPING_PAUSE_MS = 400;

/** A dry run with the very text that it tried, which is the only text that it lets you apply. */
export interface Trial {
  source: string;
  result: DryRun;
  suggested?: Suggested;
}

export function useDryRun(source: string) {
  const [trial, setTrial] = useState<Trial | null>(null);
  const [pending, setPending] = useState(false);
  const [issues, setIssues] = useState<PolicyIssue[]>([]);
  const [problem, setProblem] = useState<string | null>(null);
  /** How many dry runs were refused. */
  const [refusals, setRefusals] = useState(0);

  // Once faults are shown, they follow the working copy until the last one is mended.
  const faulty = issues.length > 0;
  useEffect(() => {
    if (!faulty) return;
    let isLatest = true;
    const timer = setTimeout(async () => {
      const result = await callAction(() => validatePolicyAction(source));
      if (isLatest && (result.ok || result.code === "invalid_policy")) setIssues(result.ok ? [] : issuesOf(result));
    }, TYPING_PAUSE_MS);
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [source, faulty]);

  async function start(suggested?: Suggested) {
    const tried = suggested?.source ?? source;
    setPending(true);
    const result = await callAction(() => dryRunPolicyAction(tried));
    setPending(false);
    setIssues(result.ok ? [] : issuesOf(result));
    setProblem(result.ok || result.code === "invalid_policy" ? null : result.message);
    if (result.ok) setTrial({ source: tried, result: result.value, suggested });
    else setRefusals((count) => count + 1);
  }

  return { trial, pending, issues, problem, refusals, start, setProblem, close: () => setTrial(null) };
}

const issuesOf = ({ code, errors }: Failure) => (code === "invalid_policy" ? (errors as PolicyIssue[]) : []);
