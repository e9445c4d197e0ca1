import type { Envelope, Level } from "./types.js";

export interface IncompleteTask extends Envelope {
  summary: string;
  completed_work: { step: string; outcome?: string; artifacts?: string[] }[];
  remaining_work: { step: string; estimated_effort?: string; dependencies?: string[]; required_inputs?: string[] }[];
  resume_instructions: string;
  current_state: { blockers: string[]; variables?: Record<string, unknown>; open_decisions?: string[] };
  confidence_assessment?: { completed_work_confidence?: string; remaining_effort_confidence?: string; notes?: string };
  escalation_recommendation?: string;
}

export interface RawIncompleteTask {
  task_description: string;
  termination_reason: "STEP_BUDGET_EXHAUSTED" | "TOOL_FAILURE" | "CAPABILITY_GAP" | "TIMEOUT";
  completed_steps?: { description: string; output?: unknown }[];
  remaining_steps?: { description: string; dependencies?: string[] }[];
  current_state_snapshot?: unknown;
  error_log?: unknown[];
}

export interface ToolFailure extends Envelope {
  severity?: Level;
  failed_tool: {
    name: string;
    error_summary: string;
    description?: string;
    error_detail?: unknown;
    error_type?: string;
  };
  operator_actions: { immediate_actions: string[]; investigation_hints?: string[]; rollback_or_fix_options?: string[] };
  retry_context?: { attempts_made?: number; final_error?: string; retry_log_summary?: string };
  partial_results?: { available: boolean; data?: unknown; usability_notes?: string };
  dependency_chain?: { completed_steps?: string[]; resume_point?: string; blocked_steps?: string[] };
  context_for_operator?: { user_impact?: string; system_state_at_failure?: unknown; urgency_rationale?: string };
}

export interface RawToolFailure {
  tool_name: string;
  error_message: string;
  error_type?: string;
  retry_count?: number;
  retry_log?: unknown[];
  partial_results?: unknown;
  dependency_state?: { completed?: string[]; blocked?: string[] };
  workflow_step?: string;
  user_impact?: string;
}

interface Goal {
  goal_id: string;
  description: string;
  status: "not_started" | "in_progress" | "blocked" | "completed";
  priority?: number;
  blocked_by?: string[];
}

export interface Snapshot extends Envelope {
  to_agent?: string;
  handoff_priority?: Level;
  state_summary: string;
  active_goals: Goal[];
  partial_results: {
    result_id: string;
    description: string;
    data?: unknown;
    confidence?: number;
    needs_verification?: boolean;
  }[];
  pending_actions: { action_id: string; description: string; type?: string; target?: string; depends_on?: string[] }[];
  unresolved_dependencies: {
    dependency_id: string;
    description: string;
    required_from?: string;
    blocking_goals?: string[];
  }[];
  errors_and_warnings: { severity: "error" | "warning" | "info"; message: string; related_action_id?: string }[];
  handoff_notes?: string;
}

export interface RawSnapshot {
  task_description: string;
  active_goals: Goal[];
  conversation_history?: unknown[];
  tool_call_log?: unknown[];
  partial_results?: unknown[];
  pending_actions?: unknown[];
  session_metadata?: Record<string, unknown>;
}

export interface Clarification extends Envelope {
  original_goal: string;
  clarification_needed: {
    question: string;
    context_for_question?: string;
    candidate_interpretations?: string[];
    impact_of_choice?: string;
  };
  attempts_made?: { strategy: string; outcome?: string; failure_reason?: string }[];
  urgency?: Level;
  approval_authority?: string;
}

export interface RawClarification {
  original_request: string;
  question?: string;
  attempts?: { strategy: string; outcome?: string }[];
  errors?: string[];
  last_state?: { candidates?: string[]; [field: string]: unknown };
}

/** What a harness knows, for Holdshort to build the handoff from. */
export type FromRaw<Raw> = Envelope & { raw: Raw };
