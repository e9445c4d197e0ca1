import type { Tone } from "@/components/ui/tone";
import type { CallPurpose, CallResult } from "@/lib/reviews/types";

export const PURPOSES: Record<CallPurpose, string> = { summary: "Summary", draft: "Draft", test: "Test" };

export const RESULTS: Record<CallResult, { label: string; tone: Tone; sentence: string }> = {
  valid: { label: "Valid", tone: "success", sentence: "The model's reply passed validation" },
  invalid: { label: "Invalid", tone: "warning", sentence: "The model's reply failed validation" },
  timeout: { label: "Timed out", tone: "danger", sentence: "The model did not reply in time" },
  error: { label: "Failed", tone: "danger", sentence: "The call to the model failed" },
  capped: { label: "Over the cap", tone: "warning", sentence: "The model was not asked: today's tokens are used up" },
};

export const formatMs = (ms: number): string => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);
