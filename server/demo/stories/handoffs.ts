import type { Story } from "./story";

export const failedPayout: Story = {
  agent: "sample-finance",
  steps: [
    {
      result: "The remaining payouts are settled.",
      payload: {
        handoff_type: "tool_failure",
        task_id: "payouts-week-14",
        severity: "high",
        timeout_threshold: "3h",
        trace_url: "https://traces.example.com/payouts-week-14",
        failed_tool: {
          name: "bank.send_transfers",
          description: "Sends a batch of transfers to the bank",
          error_summary: "The bank stopped the batch at the account's daily limit.",
          error_detail: "HTTP 403 daily_limit_reached: 50,000.00 of 50,000.00 USD used",
          error_type: "authorization",
        },
        retry_context: {
          attempts_made: 2,
          final_error: "HTTP 403 daily_limit_reached",
          retry_log_summary: "Tried the rest of the batch, then one transfer alone. Both were refused.",
        },
        partial_results: {
          available: true,
          data: { sent: 61, unsent: 23, unsent_total_usd: 18_450 },
          usability_notes: "The 61 that were sent are final, and must not be sent again.",
        },
        dependency_chain: {
          completed_steps: ["total_the_invoices", "check_bank_details"],
          blocked_steps: ["email_remittance_advice", "close_the_week"],
          resume_point: "Send transfer 62 of 84",
        },
        operator_actions: {
          immediate_actions: ["Raise the daily limit to 70,000 USD in the bank's portal", "Requeue this task"],
          investigation_hints: ["A tax payment used 12,000 USD of the limit this morning"],
          rollback_or_fix_options: ["Leave the 23 transfers for tomorrow and tell those sellers"],
        },
        context_for_operator: {
          user_impact: "23 sellers who expect payment today have not been paid.",
          system_state_at_failure: "The ledger marks 61 payouts as sent and 23 as due.",
          urgency_rationale: "The bank takes no same-day transfers after the afternoon cut-off.",
        },
      },
    },
  ],
};

export const unfinishedTranslation: Story = {
  agent: "sample-content",
  steps: [
    {
      result: "All 140 articles are translated.",
      payload: {
        handoff_type: "incomplete_task",
        task_id: "help-centre-spanish",
        status: "partial_complete",
        summary: "112 of 140 help articles are in Spanish. The rest quote legal terms that the glossary lacks.",
        completed_work: [
          { step: "Translate the getting-started guides", outcome: "44 drafts", artifacts: ["es/getting-started/"] },
          { step: "Translate the feature guides", outcome: "68 drafts", artifacts: ["es/features/"] },
        ],
        remaining_work: [
          {
            step: "Translate the 28 billing and privacy articles",
            estimated_effort: "medium",
            dependencies: ["Approved wording for nine legal terms"],
            required_inputs: ["The Spanish terms of service"],
          },
          { step: "Check links between articles", estimated_effort: "low", dependencies: [], required_inputs: [] },
        ],
        current_state: {
          variables: { locale: "es-419", next_article: "billing/late-payment" },
          open_decisions: ["Whether plan names stay in English"],
          blockers: ["No access to the legal team's folder"],
        },
        resume_instructions: "Add the nine terms to the glossary, then go on from billing/late-payment.",
        confidence_assessment: {
          completed_work_confidence: "high",
          remaining_effort_confidence: "medium",
          notes: "Screenshots still show the English interface.",
        },
        escalation_recommendation: "Ask the legal team for the terms, and requeue with them.",
      },
    },
  ],
};

export const incidentHandover: Story = {
  agent: "sample-on-call",
  steps: [
    {
      result: "Picked up the investigation from the snapshot.",
      payload: {
        snapshot_version: "1.0",
        agent_id: "sample-on-call",
        timestamp: new Date().toISOString(),
        session_id: "incident-207",
        risk_level: "high",
        handoff_priority: "medium",
        state_summary: "Slow search is traced to one overloaded shard. Splitting it waits for a backup.",
        active_goals: [
          { goal_id: "backup", description: "Back up shard 3", status: "in_progress", priority: 1, blocked_by: [] },
          {
            goal_id: "split",
            description: "Split shard 3 in two",
            status: "blocked",
            priority: 2,
            blocked_by: ["backup"],
          },
        ],
        partial_results: [
          {
            result_id: "latency",
            description: "Slowest 5% of searches, in milliseconds",
            data: { shard_1: 84, shard_2: 91, shard_3: 2310 },
            confidence: 0.95,
            source: "query_metrics",
            needs_verification: false,
          },
          {
            result_id: "cause",
            description: "One customer's import tripled the shard",
            data: { documents_added: 8_400_000 },
            confidence: 0.6,
            source: "search_logs",
            needs_verification: true,
          },
        ],
        pending_actions: [
          {
            action_id: "verify",
            type: "tool_call",
            description: "Verify the backup",
            target: "check_backup",
            deadline: null,
            depends_on: [],
          },
          {
            action_id: "reshard",
            type: "tool_call",
            description: "Start the split",
            target: "split_shard",
            deadline: null,
            depends_on: ["verify"],
          },
        ],
        unresolved_dependencies: [
          {
            dependency_id: "disk",
            description: "200 GB more disk",
            required_from: "platform team",
            blocking_goals: ["split"],
            timeout: null,
          },
        ],
        context_window_usage: {
          tokens_used: 183_000,
          tokens_remaining: 17_000,
          critical_context_snippets: ["Shard 3 has no replica: do not restart it"],
        },
        errors_and_warnings: [
          { severity: "warning", message: "Indexing pauses during the split.", related_action_id: "reshard" },
        ],
        handoff_notes: "My context is nearly full, so a fresh session should take over from here.",
      },
    },
  ],
};

export const unclearQuarter: Story = {
  agent: "sample-finance",
  steps: [
    {
      result: "The churn report is in the board folder.",
      payload: {
        handoff_type: "clarification_request",
        session_id: "board-report",
        agent_identity: "sample-finance",
        original_goal: "Prepare last quarter's churn figures for the board.",
        attempts_made: [
          {
            attempt_number: 1,
            strategy: "Follow the previous board report",
            outcome: "It gives a percentage and no definition",
            failure_reason: "Neither measure reproduces it",
          },
          {
            attempt_number: 2,
            strategy: "Look it up in the metrics handbook",
            outcome: "It defines two kinds of churn",
            failure_reason: "It does not say which the board gets",
          },
        ],
        blocking_error: {
          error_type: "ambiguous_reference",
          error_message: "Churn has two definitions",
          error_location: "build_report",
          recoverable_without_human: false,
        },
        clarification_needed: {
          question: "Should the board report measure churn by customers or by revenue?",
          context_for_question: "Many small accounts left and the large ones stayed, so the two are far apart.",
          candidate_interpretations: ["By customers (6.1%)", "By revenue (1.8%)", "Both, side by side"],
          impact_of_choice: "The figure opens the report and is compared with a 3% target.",
        },
        partial_results: null,
        recommended_next_step_after_clarification: "Draw the chart and file the report.",
        urgency: "low",
        urgency_justification: "The report is due next week.",
      },
    },
  ],
};
