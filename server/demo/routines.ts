import type { Scene, TaskEnd } from "@/server/demo/past/types";
import type { Story } from "@/server/demo/stories/story";
import { failedPayout, incidentHandover, unclearQuarter } from "./stories/handoffs";

/** Something that a sample agent asks again and again. */
export interface Routine {
  agent: string;
  perDay(daysAgo: number, isWeekend: boolean): number;
  /** The share that arrives after office hours, and waits for the morning. */
  late: number;
  /** The `n`th time. What happens goes by `n` alone, so every demo has the same alert and the same suggestion. */
  scene(
    n: number,
    at: Date,
  ): Pick<Scene, "payload"> &
    Partial<Pick<Scene, "decision" | "outcome">> & { task?: Pick<TaskEnd, "taskId" | "status"> };
}

const every = (n: number, period: number) => n % period === period - 1;
const oneOf = <Item>(n: number, first: Item, ...rest: Item[]): Item => [first, ...rest][n % (rest.length + 1)] ?? first;
const weekdays = (count: number) => (_: number, isWeekend: boolean) => (isWeekend ? count * 0.35 : count);
const firstOf = ({ steps }: Story) => steps[0]?.payload;

const call = (tool: string, args: object, question: string, rest: object) => ({
  decision_required: question,
  pending_action: { tool, arguments: args },
  ...rest,
});

const question = (goal: string, asked: string, candidates: string[]) => ({
  ...firstOf(unclearQuarter),
  agent_identity: "sample-content",
  session_id: undefined,
  original_goal: goal,
  attempts_made: [
    { attempt_number: 1, strategy: "Read the style guide", outcome: "No entry", failure_reason: "It is not covered" },
  ],
  blocking_error: {
    error_type: "ambiguous_reference",
    error_message: "The source allows two readings",
    error_location: "translate_article",
    recoverable_without_human: false,
  },
  clarification_needed: {
    question: asked,
    context_for_question: "Published articles go both ways.",
    candidate_interpretations: candidates,
    impact_of_choice: "The rest of the section will follow the answer.",
  },
  recommended_next_step_after_clarification: "Finish the article.",
  urgency_justification: "Other articles can go ahead meanwhile.",
});

export const ROUTINES: Routine[] = [
  {
    agent: "sample-support",
    perDay: weekdays(7),
    late: 0.04,
    scene(n) {
      const amount = oneOf(n, 180, 36, 324, 72, 1440, 54, 252, 540, 18, 216, 396);
      const invoice = `INV-${20_400 + n}`;
      const args = { invoice, amount, currency: "USD", reason: amount > 500 ? "service_outage" : "unused_seats" };
      const rest = { session_id: `ticket-${4200 + n}`, risk_level: "medium" };
      const payload = call("refund_invoice", args, `Refund ${amount} USD on ${invoice}?`, rest);
      if (every(n, 13)) return { payload, decision: { type: "reject", note: "This invoice was refunded last week." } };
      if (amount < 1000) return { payload, outcome: every(n, 37) ? "failed" : "succeeded" };
      const note = "Their contract gives 10% for an outage.";
      return { payload, decision: { type: "edit", arguments: { ...args, amount: amount / 10 }, note } };
    },
  },
  {
    agent: "sample-support",
    perDay: weekdays(4),
    late: 0.25,
    scene(n) {
      const ticket = 4000 + n;
      const body = "Hello,\n\nWe have corrected your invoice.\n\nSample support";
      const args = { ticket, to: "customer@example.com", body };
      const rest = { session_id: `ticket-${ticket}`, risk_level: "low" };
      const payload = call("send_reply", args, `Send this reply on ticket ${ticket}?`, rest);
      const kinder = { ...args, body: body.replace("We have", "We are sorry for the mistake, and have") };
      if (every(n, 4)) return { payload, decision: { type: "edit", arguments: kinder } };
      return { payload, outcome: every(n, 41) ? "unknown" : "succeeded" };
    },
  },
  {
    agent: "sample-support",
    perDay: weekdays(3),
    late: 0.3,
    scene(n) {
      const args = { account: `sample-account-${100 + n}`, days: oneOf(n, 7, 14, 7) };
      const asked = `Extend the trial of ${args.account} by ${args.days} days?`;
      return { payload: call("extend_trial", args, asked, { risk_level: "low" }) };
    },
  },
  {
    agent: "sample-release",
    perDay: (_, isWeekend) => (isWeekend ? 0 : 2),
    late: 0,
    scene(n) {
      const [service, version] = [oneOf(n, "checkout", "search", "notifications"), `3.${n}.0`];
      const args = { service, version, environment: "production" };
      const rest = { session_id: `release-${version}`, risk_level: "high", timeout_threshold: "45m" };
      const asked = `Deploy ${service} ${version} to production?`;
      const payload = call("deploy_service", args, asked, { ...rest, on_timeout: "escalate" });
      if (every(n, 11)) return { payload, decision: { type: "reject", note: "Not during the sale." } };
      return { payload, outcome: every(n, 7) ? "failed" : "succeeded" };
    },
  },
  {
    agent: "sample-database",
    perDay: weekdays(1.5),
    late: 0.15,
    scene(n) {
      const table = oneOf(n, "invoices", "sessions", "usage_events", "exports", "seats");
      const drops = every(n, 4);
      const args = {
        database: "billing-production",
        sql: drops ? `DROP TABLE ${table}_old;` : `VACUUM FULL ${table};`,
      };
      const rest = { risk_level: drops ? "critical" : "high", timeout_threshold: "4h" };
      const payload = call("run_sql", args, drops ? `Drop the table ${table}_old?` : `Compact ${table}?`, rest);
      if (drops) return { payload, decision: { type: "reject", note: "Move it to cold storage first." } };
      return { payload };
    },
  },
  {
    agent: "sample-on-call",
    perDay: () => 4,
    late: 0.4,
    scene: (n, at) => ({
      payload: {
        ...firstOf(incidentHandover),
        timestamp: at.toISOString(),
        session_id: `watch-${n + 1}`,
        risk_level: "low",
        state_summary: `Watch ${n + 1} is over. ${oneOf(n, "Search is slower than usual.", "Shard 3 is still growing.")}`,
        handoff_notes: "Nothing paged during this watch. ".repeat(1 + ((n * 7) % 20)).trim(),
      },
    }),
  },
  {
    agent: "sample-finance",
    perDay: weekdays(0.4),
    late: 0.3,
    scene: (n) => ({
      payload: { ...firstOf(failedPayout), task_id: `payouts-run-${n + 1}`, timeout_threshold: "7d" },
      decision: { type: "requeue", context: "The daily limit is raised." },
      task: { taskId: `payouts-run-${n + 1}`, status: "succeeded" },
    }),
  },
  {
    agent: "sample-content",
    // A new section of the help centre has it asking far too often.
    perDay: (daysAgo) => (daysAgo < 8 ? 4.5 : 1.2),
    late: 0.25,
    scene(n) {
      const article = every(n, 9) ? n - 1 : n;
      const [asked, ...candidates] = oneOf<[string, ...string[]]>(
        n,
        ["Should plan names stay in English?", "Keep them in English", "Translate them"],
        ["Should the article address readers formally?", "Formally", "Informally"],
        ["Which currency should the examples use?", "US dollars", "Euros"],
      );
      const taskId = `article-${article + 1}`;
      const payload = {
        ...question(`Translate help article ${article + 1} into Spanish.`, asked, candidates),
        task_id: taskId,
        ...(every(n, 3) && { timeout_threshold: "6h", on_timeout: "default", default_option: candidates[0] }),
        ...(every(n, 50) && { original_goal: undefined, urgency: "whenever" }),
      };
      const task = { taskId, status: every(n, 16) ? "failed" : "succeeded" } as const;
      return { payload, decision: { type: "answer", option: n % 2 }, task: every(n + 1, 9) ? undefined : task };
    },
  },
];

/** How many tasks each agent ends in a day without asking anything. */
export const QUIET_TASKS = { "sample-content": 13, "sample-support": 8, "sample-finance": 4 };
