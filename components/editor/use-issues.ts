import { useEffect, useState } from "react";
import { callAction } from "@/components/browser/requests";
import type { Issue } from "@/lib/reviews/types";
import { previewEditAction } from "@/web/actions/reviews";
import { localIssues } from "./problems";
import { LARGE_TEXT } from "./source";

const PAUSE_MS = 450;
const ABOUT_ARGUMENTS = ["invalid_arguments", "denied_by_policy", "too_deep", "too_large"];

/** Null when the server gave no verdict. Committing reports why. */
async function check(reviewId: string, text: string): Promise<Issue[] | null> {
  const local = localIssues(text);
  if (local.length || text.length > LARGE_TEXT) return local;
  const result = await callAction(() => previewEditAction(reviewId, { arguments: text }));
  if (result.ok) return [];
  if (!ABOUT_ARGUMENTS.includes(result.code)) return null;
  return result.errors.length ? result.errors : [{ pointer: "", detail: result.message }];
}

/**
 * The issues in an edit, found after each pause in typing, with the text that they are about. The server's own check
 * finds them, so the browser compiles no schema. `refused` are those of the last attempt to go on.
 */
export function useIssues(reviewId: string, text: string | null, refused: Issue[]) {
  const [found, setFound] = useState<{ text: string | null; issues: Issue[] }>({ text: null, issues: [] });
  const [refusal, setRefusal] = useState<Issue[] | null>(null);
  if (refused.length && refused !== refusal && text !== null) {
    const local = localIssues(text);
    setRefusal(refused);
    setFound({ text, issues: local.length ? local : refused });
  }
  if (text === null && found.text !== null) setFound({ text, issues: [] });

  const settled = text === null || text === found.text;
  useEffect(() => {
    if (settled) return;
    let wanted = true;
    const timer = setTimeout(async () => {
      const issues = await check(reviewId, text);
      if (wanted) setFound({ text, issues: issues ?? [] });
    }, PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [reviewId, text, settled]);

  return { issues: found.issues, settled, refusal };
}
