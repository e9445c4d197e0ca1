import type { Role } from "@/lib/access/types";
import { claim } from "./agent";
import type { Post, PostedReview } from "./client";

interface PastReview {
  agent: string;
  question: string;
  risk: string;
  call: { tool: string; arguments: object };
  by: Role;
  decision: { type: string; [field: string]: unknown };
  outcome?: { status: string; result?: string; error?: string };
}

const outage = { invoice: "INV-20871", currency: "USD", reason: "service_outage" };

const PAST: PastReview[] = [
  {
    agent: "sample-support",
    question: "Refund 180 USD for a seat that was billed twice on INV-20864?",
    risk: "medium",
    call: {
      tool: "refund_invoice",
      arguments: { invoice: "INV-20864", amount: 180, currency: "USD", reason: "billing_error" },
    },
    by: "operator",
    decision: { type: "approve" },
    outcome: { status: "succeeded", result: "Refund on INV-20864 accepted by the payment provider." },
  },
  {
    agent: "sample-support",
    question: "Refund the whole of INV-20871 after the outage?",
    risk: "medium",
    call: { tool: "refund_invoice", arguments: { ...outage, amount: 1440 } },
    by: "operator",
    decision: { type: "edit", arguments: { ...outage, amount: 144 }, note: "Their contract gives 10% for an outage." },
    outcome: { status: "succeeded", result: "Refund on INV-20871 accepted by the payment provider." },
  },
  {
    agent: "sample-database",
    question: "Drop the table invoices_old to free 90 GB?",
    risk: "critical",
    call: { tool: "run_sql", arguments: { database: "billing-production", sql: "DROP TABLE invoices_old;" } },
    by: "manager",
    decision: { type: "reject", note: "We must keep invoices for seven years. Move them to cold storage." },
  },
  {
    agent: "sample-release",
    question: "Deploy notifications 2.3.1 to production?",
    risk: "high",
    call: {
      tool: "deploy_service",
      arguments: { service: "notifications", version: "2.3.1", environment: "production" },
    },
    by: "manager",
    decision: { type: "approve", confirm: true, note: "Staging looks fine." },
    outcome: { status: "failed", error: "The health check failed, and 2.3.0 was put back." },
  },
];

/** Takes a few reviews through their whole life, so that the history and the audit have something to show. */
export async function makeHistory(asAgent: (name: string) => Promise<Post>, asUser: (role: Role) => Promise<Post>) {
  for (const { agent, question, risk, call, by, decision, outcome } of PAST) {
    const [post, postAsUser] = [await asAgent(agent), await asUser(by)];
    const review = await post<PostedReview>("/reviews", {
      decision_required: question,
      risk_level: risk,
      pending_action: call,
    });
    await postAsUser(`/reviews/${review.id}/decision`, { ...decision, version: review.version });
    const { attemptId } = await claim(post, review);
    if (outcome) await post(`/reviews/${review.id}/outcome`, { ...outcome, attempt_id: attemptId });
  }
}
