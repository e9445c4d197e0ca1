import type { Story } from "./story";

export const migration: Story = {
  agent: "sample-database",
  steps: [
    {
      result: "Updated 412,906 rows in 38 seconds.",
      payload: {
        session_id: "schema-change-118",
        risk_level: "high",
        timeout_threshold: "4h",
        task_description: "Move subscriptions from a free-text plan name to a reference to the plans table.",
        pause_reason: "This writes to every row of a production table.",
        decision_required: "Add and fill subscriptions.plan_id in production?",
        pending_action: {
          tool: "run_sql",
          arguments: {
            database: "billing-production",
            sql: [
              "ALTER TABLE subscriptions ADD COLUMN plan_id bigint REFERENCES plans (id);",
              "",
              "UPDATE subscriptions AS s",
              "   SET plan_id = p.id",
              "  FROM plans AS p",
              " WHERE p.code = lower(s.plan_name);",
            ].join("\n"),
            lock_timeout_seconds: 5,
          },
        },
        completed_steps: [
          { step: 1, description: "Rehearsed on last night's copy", output: "412,880 rows in 41 seconds" },
          { step: 2, description: "Looked for plan names with no plan", output: "None" },
        ],
        active_constraints: ["Hold no lock for more than a minute", "Keep plan_name until nothing reads it"],
        resume_instructions: "Index the new column.",
      },
    },
    {
      result: "The index is valid.",
      payload: {
        session_id: "schema-change-118",
        risk_level: "medium",
        task_description: "Move subscriptions from a free-text plan name to a reference to the plans table.",
        pause_reason: "Every statement in production needs approval.",
        decision_required: "Index subscriptions.plan_id?",
        pending_action: {
          tool: "run_sql",
          arguments: {
            database: "billing-production",
            sql: "CREATE INDEX CONCURRENTLY subscriptions_plan_id ON subscriptions (plan_id);",
          },
        },
      },
    },
  ],
};

const rollOut = (percent: number) => ({
  tool: "deploy_service",
  arguments: {
    service: "checkout",
    version: "4.12.0",
    environment: "production",
    traffic_percent: percent,
    env: { PAYMENT_RETRIES: "3", PAYMENT_API_KEY: "sample-value-that-opens-nothing" },
  },
});

const release = {
  session_id: "release-4.12.0",
  task_description: "Release checkout 4.12.0, which retries card payments that time out.",
  active_constraints: ["Roll back if more than 1% of payments fail"],
};

export const deployment: Story = {
  agent: "sample-release",
  steps: [
    {
      result: "4.12.0 serves its share of traffic, with 0.2% of payments failing.",
      payload: {
        ...release,
        risk_level: "high",
        timeout_threshold: "45m",
        on_timeout: "escalate",
        pause_reason: "The release changes how payments are taken, and replaces the provider's key.",
        decision_required: "Send 10% of production traffic to checkout 4.12.0?",
        pending_action: rollOut(10),
        trace_url: "https://ci.example.com/checkout/runs/5120",
        completed_steps: [
          { step: 1, description: "Ran the test suite", output: "1,284 passed" },
          { step: 2, description: "Watched staging for an hour", output: "No failed payments in 600" },
        ],
        resume_instructions: "Watch the failure rate, then ask to finish the roll-out.",
      },
    },
    {
      result: "The roll-out is complete.",
      payload: {
        ...release,
        risk_level: "critical",
        timeout_threshold: "1h",
        pause_reason: "After this the old version is shut down.",
        decision_required: "Send all production traffic to checkout 4.12.0?",
        pending_action: rollOut(100),
      },
    },
  ],
};
