import type { Actor } from "@/lib/base/actors";
import { authorize } from "@/lib/base/permissions";
import { processState } from "@/lib/base/runtime";
import type { ModelSettings } from "@/lib/base/settings";
import { askModel } from "@/lib/model/ask";
import { requireModel } from "@/lib/model/require-model";
import type { TestResult } from "@/lib/model/types";
import { readPayload } from "@/lib/payloads/read-payload";
import { summaryTask, summaryText } from "./task";

const SAMPLE = {
  task_description: "Settle the complaint about sample order 1042.",
  interrupt_reason: "The parcel arrived damaged, and a refund needs a person's approval.",
  pending_action: { tool: "issue_refund", arguments: { order: 1042, amount: 35, currency: "EUR" } },
};

async function summarizeSample(model: ModelSettings): Promise<TestResult> {
  const { kind, payload, allowedDecisions } = readPayload(Buffer.from(JSON.stringify(SAMPLE)));
  const task = summaryTask({ kind, payload, risk: "medium", toolDescription: null, allowedDecisions });
  const { output, attempts, calls } = await askModel(model, task, { purpose: "test" });
  const { result = "error", errors = [] } = calls.at(-1) ?? {};
  const ms = calls.reduce((sum, call) => sum + call.ms, 0);
  return { result, attempts, ms, errors, summary: output && summaryText(output, task.concernsOf(output).concerns) };
}

/** Has the model summarize a sample, as it would a review. Admins who ask at the same time share one test. */
export async function tryModel(admin: Actor): Promise<TestResult> {
  authorize(admin, "install.configure");
  const test = processState<{ running?: Promise<TestResult> }>("model test", () => ({}));
  test.running ??= summarizeSample(requireModel()).finally(() => {
    test.running = undefined;
  });
  return test.running;
}
