import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { callAction, readJson } from "@/components/browser/requests";
import type { SavedReply } from "@/lib/accounts/types";
import type { ActionResult } from "@/web/action";
import { removeReplyAction, saveReplyAction } from "@/web/actions/account";

const queryKey = ["saved replies"];

/** The user's saved replies. Each change says whether it was made, and `error` says why the last one was not. */
export function useReplies() {
  const client = useQueryClient();
  const { data } = useQuery({ queryKey, queryFn: () => readJson<SavedReply[]>("replies"), staleTime: 60_000 });
  const [error, setError] = useState<string | null>(null);
  async function change(action: () => Promise<ActionResult<SavedReply[]>>): Promise<boolean> {
    const result = await callAction(action);
    setError(result.ok ? null : result.message);
    if (result.ok) client.setQueryData(queryKey, result.value);
    return result.ok;
  }
  return {
    replies: data,
    error,
    save: (text: string) => change(() => saveReplyAction(text)),
    remove: (id: number) => change(() => removeReplyAction(id)),
  };
}
