// One sample of each kind of payload, and of raw context. Each call makes a fresh copy; `rest` is laid over it.

export const checkpoint = (rest = {}) => ({
  agent_id: "capacity-agent",
  workflow_id: "month-end-capacity",
  task_description: "Keep the reporting database responsive through the month-end close.",
  pause_reason: "Resizing a production database restarts it.",
  decision_required: "Resize reporting-eu to 16 cores now?",
  completed_steps: [
    { step: 1, description: "Read a week of load figures", output: "Above 90% on five afternoons" },
    { step: 2, description: "Looked for slow queries", output: { slow_queries: 0, longest_ms: 840 } },
  ],
  current_step: "Resize the database",
  tool_call_history: [
    { tool: "read_metrics", arguments: { database: "reporting-eu", days: 7 }, result: { peak_load: 0.97 } },
  ],
  messages: [
    { role: "user", content: "Reports crawl every afternoon. Can you sort that out before the close?" },
    { role: "assistant", content: "The database is short of cores. I would like to double them." },
  ],
  pending_action: {
    tool: "resize_database",
    arguments: { database: "reporting-eu", cores: 16, restart: true },
    input_schema: {
      type: "object",
      required: ["database", "cores"],
      additionalProperties: false,
      properties: {
        database: { type: "string" },
        cores: { type: "integer", minimum: 2, maximum: 64 },
        restart: { type: "boolean" },
      },
    },
  },
  context_snapshot: { current_cores: 8, open_connections: 41 },
  active_constraints: ["No restart while an export is running"],
  decision_options: ["approve", "edit", "reject", { id: "tonight", label: "Wait for tonight's maintenance window" }],
  resume_instructions: "Watch the load for ten minutes, then tell the requester.",
  ...rest,
});

export const incompleteTask = (rest = {}) => ({
  handoff_type: "incomplete_task",
  agent_id: "help-translator",
  status: "partial_complete",
  summary: "The billing and account articles are in Dutch. The time ran out before the shipping articles.",
  completed_work: [
    { step: "Translate the billing articles", outcome: "24 articles translated", artifacts: ["nl/billing/"] },
    { step: "Translate the account articles", outcome: "17 articles translated", artifacts: ["nl/account/"] },
  ],
  remaining_work: [
    {
      step: "Translate the shipping articles",
      estimated_effort: "medium",
      dependencies: ["The glossary has the carriers' terms"],
      required_inputs: ["The Dutch name of the express service"],
    },
  ],
  current_state: {
    variables: { next_article: "shipping/customs", translated: 41 },
    open_decisions: ["Whether to address readers formally"],
    blockers: ["The run reached its limit of one hour"],
  },
  resume_instructions: "Begin with shipping/customs and write to nl/shipping/.",
  confidence_assessment: {
    completed_work_confidence: "high",
    remaining_effort_confidence: "low",
    notes: "Two billing articles have screenshots with English text.",
  },
  escalation_recommendation: "Run it again with more time.",
  ...rest,
});

export const toolFailure = (rest = {}) => ({
  handoff_type: "tool_failure",
  severity: "high",
  trace_url: "https://traces.example.com/runs/payroll-june",
  failed_tool: {
    name: "bank.upload_batch",
    description: "Uploads a batch of payments to the bank",
    error_summary: "The bank's gateway did not answer in time.",
    error_detail: "ETIMEDOUT after 30000 ms\n    at upload (gateway.js:88)",
    error_type: "timeout",
  },
  retry_context: { attempts_made: 4, final_error: "ETIMEDOUT", retry_log_summary: "Every try hung on the third file." },
  partial_results: {
    available: true,
    data: { uploaded: ["batch-1", "batch-2"], missing: ["batch-3"] },
    usability_notes: "The first two files were accepted and must not be sent again.",
  },
  dependency_chain: {
    completed_steps: ["Calculate salaries", "Sign the batches"],
    resume_point: "Upload batch-3",
    blocked_steps: ["Send the payslips"],
  },
  operator_actions: {
    immediate_actions: ["Look at the bank's status page", "Check in the portal that batch-3 did not arrive"],
    investigation_hints: ["The outbound proxy's log"],
    rollback_or_fix_options: ["Upload batch-3 in the portal by hand"],
  },
  context_for_operator: {
    user_impact: "A third of the staff would be paid a day late.",
    system_state_at_failure: "Two of three files are with the bank.",
    urgency_rationale: "The bank takes no files after 16:00.",
  },
  ...rest,
});

export const snapshot = (rest = {}) => ({
  snapshot_version: "1.0",
  agent_id: "release-agent",
  timestamp: "2026-06-15T08:00:00Z",
  handoff_priority: "medium",
  state_summary: "Release 4.2 is built. Publishing waits for the licence scan.",
  active_goals: [
    { goal_id: "build", description: "Build the release", status: "completed", priority: 1, blocked_by: [] },
    { goal_id: "scan", description: "Clear the licence scan", status: "in_progress", priority: 1, blocked_by: [] },
    { goal_id: "publish", description: "Publish the packages", status: "blocked", priority: 2, blocked_by: ["scan"] },
  ],
  partial_results: [
    {
      result_id: "notes",
      description: "Draft release notes",
      data: { changes: 31, breaking: 1 },
      confidence: 0.7,
      source: "read_commits",
      needs_verification: true,
    },
  ],
  pending_actions: [
    { action_id: "poll", type: "wait", description: "Wait for the scan's report", target: "scanner", depends_on: [] },
    {
      action_id: "push",
      type: "tool_call",
      description: "Push to the registry",
      target: "publish_packages",
      deadline: "2026-06-16T15:00:00Z",
      depends_on: ["poll"],
    },
  ],
  unresolved_dependencies: [
    { dependency_id: "key", description: "The signing key", required_from: "security", blocking_goals: ["publish"] },
  ],
  context_window_usage: {
    tokens_used: 170000,
    tokens_remaining: 30000,
    critical_context_snippets: ["Never publish on a Friday"],
  },
  errors_and_warnings: [{ severity: "warning", message: "The scanner is slow today.", related_action_id: "poll" }],
  handoff_notes: "The breaking change needs a line in the upgrade guide.",
  ...rest,
});

export const clarification = (rest = {}) => ({
  handoff_type: "clarification_request",
  agent_identity: "report-writer",
  original_goal: "Send the board last quarter's revenue.",
  attempts_made: [
    {
      attempt_number: 1,
      strategy: "Read the previous board report",
      outcome: "It gives both figures",
      failure_reason: "It prefers neither",
    },
  ],
  blocking_error: {
    error_type: "ambiguous_period",
    error_message: "The fiscal and the calendar quarter differ",
    error_location: "choose_period",
    recoverable_without_human: false,
  },
  clarification_needed: {
    question: "Does the board want the fiscal or the calendar quarter?",
    context_for_question: "The fiscal year begins in February.",
    candidate_interpretations: ["Fiscal: February to April", "Calendar: January to March"],
    impact_of_choice: "The two totals are 8% apart.",
  },
  partial_results: "Both totals are worked out.",
  recommended_next_step_after_clarification: "Put the chosen total in the report and send it.",
  urgency: "medium",
  urgency_justification: "The board meets in two days.",
  ...rest,
});

const RAW = {
  incomplete_task: {
    task_description: "Translate the help centre into Dutch.",
    termination_reason: "TIMEOUT",
    completed_steps: [{ description: "Translate the billing articles", output: "nl/billing/" }],
    remaining_steps: [{ description: "Translate the shipping articles", dependencies: ["A glossary of carriers"] }],
    current_state_snapshot: { next_article: "shipping/customs" },
    error_log: ["The glossary service was slow"],
  },
  tool_failure: {
    tool_name: "bank.upload_batch",
    error_message: "ETIMEDOUT after 30000 ms\n    at upload (gateway.js:88)",
    error_type: "timeout",
    retry_count: 2,
    retry_log: [
      { at: "2026-06-15T08:00:00Z", error: "ETIMEDOUT" },
      { at: "2026-06-15T08:01:00Z", error: "ETIMEDOUT" },
    ],
    partial_results: { uploaded: ["batch-1", "batch-2"] },
    dependency_state: { completed: ["Sign the batches"], blocked: ["Send the payslips"] },
    workflow_step: "Upload batch-3",
    user_impact: "Some staff would be paid late.",
  },
  snapshot: {
    task_description: "Ship release 4.2.",
    conversation_history: [{ role: "user", content: "Ship 4.2 once the licences are clear." }],
    tool_call_log: [{ id: "call-1", tool: "build_release", result: { packages: 6 } }],
    active_goals: [
      { goal_id: "scan", description: "Clear the licence scan", status: "in_progress" },
      { goal_id: "publish", description: "Publish the packages", status: "blocked", blocked_by: ["scan"] },
    ],
    pending_actions: ["Wait for the scan's report"],
    session_metadata: { session_id: "release-4.2" },
  },
  clarification: {
    original_request: "Send the board last quarter's revenue.",
    attempts: [{ strategy: "Read the previous board report", outcome: "It gives both figures" }],
    errors: ["The fiscal and the calendar quarter differ"],
    last_state: { candidates: ["Fiscal quarter", "Calendar quarter"] },
  },
};

export const RAW_KINDS = Object.keys(RAW);

export const rawContext = (kind, rest = {}) => ({ kind, raw: structuredClone(RAW[kind]), ...rest });

export const samples = {
  checkpoint,
  incomplete_task: incompleteTask,
  tool_failure: toolFailure,
  snapshot,
  clarification,
};

/** A payload, or JSON text, as the bytes of a request. */
export const bytesOf = (payload) => Buffer.from(typeof payload === "string" ? payload : JSON.stringify(payload));
