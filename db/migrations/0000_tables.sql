CREATE TYPE "public"."level" AS ENUM('critical', 'high', 'medium', 'low');--> statement-breakpoint
CREATE TABLE "account_links" (
	"hash" text PRIMARY KEY NOT NULL,
	"purpose" text NOT NULL,
	"user_id" uuid,
	"expires_at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "account_links_userId_unique" UNIQUE("user_id"),
	CONSTRAINT "only_setup_links_have_no_user" CHECK (("account_links"."purpose" = 'setup') = ("account_links"."user_id" is null))
);
--> statement-breakpoint
CREATE TABLE "sign_ins" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"user_id" uuid NOT NULL,
	"method" text NOT NULL,
	"expires_at" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "throttles" (
	"key" text PRIMARY KEY NOT NULL,
	"attempts" integer NOT NULL,
	"ends_at" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "tokens" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"user_id" uuid NOT NULL,
	"name" text NOT NULL,
	"hash" text NOT NULL,
	"hint" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"last_used_at" timestamp (3) with time zone,
	"revoked_at" timestamp (3) with time zone,
	"last_refused_at" timestamp (3) with time zone,
	CONSTRAINT "tokens_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
CREATE TABLE "users" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"email" text NOT NULL,
	"name" text NOT NULL,
	"role" text NOT NULL,
	"password_hash" text,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"last_signed_in_at" timestamp (3) with time zone,
	"disabled_at" timestamp (3) with time zone,
	"issuer" text,
	"subject" text,
	"group_queues" text[] DEFAULT '{}' NOT NULL,
	"disabled_by_groups" boolean DEFAULT false NOT NULL,
	CONSTRAINT "users_email_unique" UNIQUE("email")
);
--> statement-breakpoint
CREATE TABLE "agent_keys" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"agent_id" uuid NOT NULL,
	"hash" text NOT NULL,
	"hint" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"last_used_at" timestamp (3) with time zone,
	"expires_at" timestamp (3) with time zone,
	"revoked_at" timestamp (3) with time zone,
	"last_refused_at" timestamp (3) with time zone,
	CONSTRAINT "agent_keys_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
CREATE TABLE "agents" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"name" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "agents_name_unique" UNIQUE("name")
);
--> statement-breakpoint
CREATE TABLE "audit" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "audit_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"at" timestamp (3) with time zone DEFAULT clock_timestamp() NOT NULL,
	"action" text NOT NULL,
	"actor_type" text NOT NULL,
	"actor_id" text,
	"actor_name" text NOT NULL,
	"review_id" uuid,
	"agent" text,
	"tool" text,
	"data" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "email_choices" (
	"user_id" uuid PRIMARY KEY NOT NULL,
	"new_from" "level",
	"reminders" boolean NOT NULL,
	"escalations" boolean NOT NULL
);
--> statement-breakpoint
CREATE TABLE "alerts" (
	"agent" text NOT NULL,
	"signal" text NOT NULL,
	"raised_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"audit_id" bigint NOT NULL,
	CONSTRAINT "alerts_agent_signal_pk" PRIMARY KEY("agent","signal")
);
--> statement-breakpoint
CREATE TABLE "health_settings" (
	"id" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"thresholds" text NOT NULL,
	CONSTRAINT "health_settings_has_one_row" CHECK ("health_settings"."id")
);
--> statement-breakpoint
CREATE TABLE "install" (
	"id" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"secret_fingerprint" text NOT NULL,
	"earlier_secrets" text,
	"handovers" text DEFAULT '[]' NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "install_has_one_row" CHECK ("install"."id")
);
--> statement-breakpoint
CREATE TABLE "job_runners" (
	"id" text PRIMARY KEY NOT NULL,
	"seen_at" timestamp (3) with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "model_calls" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "model_calls_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"review_id" uuid,
	"purpose" text NOT NULL,
	"model" text NOT NULL,
	"prompt" text NOT NULL,
	"prompt_version" integer NOT NULL,
	"attempt" integer NOT NULL,
	"result" text NOT NULL,
	"input_tokens" integer NOT NULL,
	"output_tokens" integer NOT NULL,
	"ms" integer NOT NULL,
	"errors" text NOT NULL,
	"reply" text
);
--> statement-breakpoint
CREATE TABLE "model_usage" (
	"day" date PRIMARY KEY NOT NULL,
	"tokens" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "channel_memories" (
	"channel_id" uuid NOT NULL,
	"review_id" uuid NOT NULL,
	"memory" text NOT NULL,
	CONSTRAINT "channel_memories_channel_id_review_id_pk" PRIMARY KEY("channel_id","review_id")
);
--> statement-breakpoint
CREATE TABLE "channels" (
	"id" uuid PRIMARY KEY NOT NULL,
	"type" text NOT NULL,
	"name" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"agent" text,
	"queues" text NOT NULL,
	"priorities" text NOT NULL,
	"kinds" text NOT NULL,
	"settings" text NOT NULL,
	"secrets" text NOT NULL,
	"disabled_at" timestamp (3) with time zone,
	"deleted_at" timestamp (3) with time zone,
	"last_delivered_at" timestamp (3) with time zone,
	"failing_since" timestamp (3) with time zone,
	"last_error" text,
	CONSTRAINT "channels_deleted_is_disabled" CHECK (deleted_at is null or disabled_at is not null)
);
--> statement-breakpoint
CREATE TABLE "deliveries" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"number" bigint GENERATED ALWAYS AS IDENTITY (sequence name "deliveries_number_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"channel_id" uuid NOT NULL,
	"recipient" text,
	"reason" text NOT NULL,
	"review_id" uuid,
	"audit_id" bigint,
	"digest_id" uuid,
	"state" text DEFAULT 'queued' NOT NULL,
	"attempts" integer DEFAULT 0 NOT NULL,
	"attempted_at" timestamp (3) with time zone,
	"due_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"detail" text,
	CONSTRAINT "deliveries_number_unique" UNIQUE("number"),
	CONSTRAINT "deliveries_review_has_cause" CHECK ((review_id is not null or reason = 'alert') = (audit_id is not null))
);
--> statement-breakpoint
CREATE TABLE "reminders" (
	"review_id" uuid PRIMARY KEY NOT NULL,
	"deadline" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "sent_heads" (
	"channel_id" uuid PRIMARY KEY NOT NULL,
	"position" bigint NOT NULL,
	"queued_at" timestamp (3) with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "policies" (
	"version" integer PRIMARY KEY NOT NULL,
	"source" text NOT NULL,
	"document" text NOT NULL,
	"applied_by" text NOT NULL,
	"applied_at" timestamp (3) with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "queue_members" (
	"queue" text NOT NULL,
	"email" text NOT NULL,
	CONSTRAINT "queue_members_queue_email_pk" PRIMARY KEY("queue","email")
);
--> statement-breakpoint
CREATE TABLE "payloads" (
	"review_id" uuid PRIMARY KEY NOT NULL,
	"original" "bytea" NOT NULL,
	"payload" text NOT NULL,
	"masked_payload" text,
	"arguments" text,
	"masked_arguments" text,
	"input_schema" text,
	"state" text,
	"outcome_data" text,
	"masked_outcome_data" text,
	"replaced_summaries" text
);
--> statement-breakpoint
CREATE TABLE "reviews" (
	"id" uuid PRIMARY KEY NOT NULL,
	"number" bigint GENERATED ALWAYS AS IDENTITY (sequence name "reviews_number_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"kind" text NOT NULL,
	"status" text NOT NULL,
	"version" integer DEFAULT 1 NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"deadline" timestamp (3) with time zone NOT NULL,
	"agent" text NOT NULL,
	"tool" text,
	"escalated" boolean DEFAULT false NOT NULL,
	"decision_type" text,
	"decided_by" text,
	"decided_at" timestamp (3) with time zone,
	"outcome_status" text,
	"to_agent" text,
	"handed_to" text,
	"agent_last_seen_at" timestamp (3) with time zone,
	"checkpoint_id" text,
	"session_id" text,
	"task_id" text,
	"correlation_id" text NOT NULL,
	"group_id" text,
	"requested_by" text,
	"idempotency_key" text,
	"dedupe_key" text,
	"content_digest" text NOT NULL,
	"original_digest" text NOT NULL,
	"checksum" text NOT NULL,
	"title" text NOT NULL,
	"summary" text NOT NULL,
	"draft" text,
	"degraded" boolean NOT NULL,
	"warnings" text NOT NULL,
	"masked_paths" text NOT NULL,
	"arguments_digest" text,
	"baseline" text,
	"asked" text NOT NULL,
	"routing" text NOT NULL,
	"risk" "level" NOT NULL,
	"priority" "level" NOT NULL,
	"queue" text NOT NULL,
	"assignee_id" uuid,
	"assignee_name" text,
	"assigned_until" timestamp (3) with time zone,
	"allowed_decisions" text NOT NULL,
	"options" text NOT NULL,
	"masked_options" text,
	"requires_confirmation" boolean NOT NULL,
	"approvals_needed" integer DEFAULT 1 NOT NULL,
	"approvals" text NOT NULL,
	"halting" boolean NOT NULL,
	"timeout_ms" bigint NOT NULL,
	"on_timeout" text NOT NULL,
	"default_option" text,
	"escalate_to" text NOT NULL,
	"valid_for_ms" bigint NOT NULL,
	"decision" text,
	"masked_decision" text,
	"decision_digest" text,
	"reopening" text,
	"withdrawal_reason" text,
	"attempt_id" text,
	"resumed_at" timestamp (3) with time zone,
	"abort_delivered_at" timestamp (3) with time zone,
	"outcome" text,
	"purged_at" timestamp (3) with time zone,
	CONSTRAINT "reviews_number_unique" UNIQUE("number"),
	CONSTRAINT "reviews_decision_matches_status" CHECK (status = 'withdrawn' or (decision is null) = (status in ('pending', 'expired'))),
	CONSTRAINT "reviews_attempt_matches_status" CHECK ((attempt_id is not null) = (status in ('resumed', 'finished'))),
	CONSTRAINT "reviews_finished_has_outcome" CHECK (status <> 'finished' or outcome is not null),
	CONSTRAINT "reviews_checkpoint_has_tool" CHECK ((tool is not null) = (kind = 'checkpoint'))
);
--> statement-breakpoint
CREATE TABLE "tasks" (
	"agent" text NOT NULL,
	"task_id" text NOT NULL,
	"status" text NOT NULL,
	"ended_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "tasks_agent_task_id_pk" PRIMARY KEY("agent","task_id")
);
--> statement-breakpoint
CREATE TABLE "viewers" (
	"user_id" uuid PRIMARY KEY NOT NULL,
	"review_id" uuid NOT NULL,
	"seen_at" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "audit_heads" (
	"block" bigint PRIMARY KEY NOT NULL,
	"position" bigint NOT NULL,
	"hash" text NOT NULL,
	"settled_id" bigint NOT NULL,
	"signed_at" text NOT NULL,
	"public_key" text NOT NULL,
	"signature" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "audit_seals" (
	"position" bigint PRIMARY KEY NOT NULL,
	"audit_id" bigint NOT NULL,
	"hash" "bytea" NOT NULL,
	"mark" "bytea" NOT NULL,
	CONSTRAINT "audit_seals_auditId_unique" UNIQUE("audit_id")
);
--> statement-breakpoint
CREATE TABLE "sealer_progress" (
	"id" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"settled_id" bigint NOT NULL,
	CONSTRAINT "sealer_progress_has_one_row" CHECK ("sealer_progress"."id")
);
--> statement-breakpoint
CREATE TABLE "slack_members" (
	"workspace_id" text NOT NULL,
	"member_id" text NOT NULL,
	"user_id" uuid NOT NULL,
	CONSTRAINT "slack_members_workspace_id_member_id_pk" PRIMARY KEY("workspace_id","member_id")
);
--> statement-breakpoint
CREATE TABLE "registries" (
	"agent" text PRIMARY KEY NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "tools" (
	"agent" text NOT NULL,
	"name" text NOT NULL,
	"version" text,
	"description" text,
	"input_schema" text,
	"schema_digest" text,
	"risk" "level",
	"declared_risk" "level",
	"listed" boolean DEFAULT true NOT NULL,
	CONSTRAINT "tools_agent_name_pk" PRIMARY KEY("agent","name")
);
--> statement-breakpoint
CREATE TABLE "webhook_messages" (
	"delivery_id" uuid PRIMARY KEY NOT NULL,
	"agent" text,
	"event_id" text NOT NULL,
	"body" text NOT NULL
);
--> statement-breakpoint
ALTER TABLE "account_links" ADD CONSTRAINT "account_links_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sign_ins" ADD CONSTRAINT "sign_ins_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tokens" ADD CONSTRAINT "tokens_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "agent_keys" ADD CONSTRAINT "agent_keys_agent_id_agents_id_fk" FOREIGN KEY ("agent_id") REFERENCES "public"."agents"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "email_choices" ADD CONSTRAINT "email_choices_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "alerts" ADD CONSTRAINT "alerts_agent_agents_name_fk" FOREIGN KEY ("agent") REFERENCES "public"."agents"("name") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "model_calls" ADD CONSTRAINT "model_calls_review_id_reviews_id_fk" FOREIGN KEY ("review_id") REFERENCES "public"."reviews"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "channel_memories" ADD CONSTRAINT "channel_memories_channel_id_channels_id_fk" FOREIGN KEY ("channel_id") REFERENCES "public"."channels"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "channel_memories" ADD CONSTRAINT "channel_memories_review_id_reviews_id_fk" FOREIGN KEY ("review_id") REFERENCES "public"."reviews"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "channels" ADD CONSTRAINT "channels_agent_agents_name_fk" FOREIGN KEY ("agent") REFERENCES "public"."agents"("name") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "deliveries" ADD CONSTRAINT "deliveries_channel_id_channels_id_fk" FOREIGN KEY ("channel_id") REFERENCES "public"."channels"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "deliveries" ADD CONSTRAINT "deliveries_review_id_reviews_id_fk" FOREIGN KEY ("review_id") REFERENCES "public"."reviews"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "reminders" ADD CONSTRAINT "reminders_review_id_reviews_id_fk" FOREIGN KEY ("review_id") REFERENCES "public"."reviews"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sent_heads" ADD CONSTRAINT "sent_heads_channel_id_channels_id_fk" FOREIGN KEY ("channel_id") REFERENCES "public"."channels"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "payloads" ADD CONSTRAINT "payloads_review_id_reviews_id_fk" FOREIGN KEY ("review_id") REFERENCES "public"."reviews"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "slack_members" ADD CONSTRAINT "slack_members_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "registries" ADD CONSTRAINT "registries_agent_agents_name_fk" FOREIGN KEY ("agent") REFERENCES "public"."agents"("name") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tools" ADD CONSTRAINT "tools_agent_agents_name_fk" FOREIGN KEY ("agent") REFERENCES "public"."agents"("name") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "webhook_messages" ADD CONSTRAINT "webhook_messages_delivery_id_deliveries_id_fk" FOREIGN KEY ("delivery_id") REFERENCES "public"."deliveries"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "sign_ins_by_user" ON "sign_ins" USING btree ("user_id");--> statement-breakpoint
CREATE INDEX "throttles_by_end" ON "throttles" USING btree ("ends_at");--> statement-breakpoint
CREATE INDEX "tokens_by_user" ON "tokens" USING btree ("user_id");--> statement-breakpoint
CREATE UNIQUE INDEX "users_by_identity" ON "users" USING btree ("issuer","subject");--> statement-breakpoint
CREATE INDEX "agent_keys_by_agent" ON "agent_keys" USING btree ("agent_id");--> statement-breakpoint
CREATE INDEX "audit_by_review" ON "audit" USING btree ("review_id");--> statement-breakpoint
CREATE INDEX "audit_by_action" ON "audit" USING btree ("action","id");--> statement-breakpoint
CREATE INDEX "audit_by_actor" ON "audit" USING btree ("actor_name","id");--> statement-breakpoint
CREATE INDEX "audit_by_agent" ON "audit" USING btree ("agent","id");--> statement-breakpoint
CREATE INDEX "audit_by_tool" ON "audit" USING btree ("tool","id") WHERE tool is not null;--> statement-breakpoint
CREATE INDEX "audit_by_time" ON "audit" USING btree ("at");--> statement-breakpoint
CREATE INDEX "model_calls_by_review" ON "model_calls" USING btree ("review_id","id");--> statement-breakpoint
CREATE INDEX "model_calls_by_time" ON "model_calls" USING btree ("at");--> statement-breakpoint
CREATE UNIQUE INDEX "channels_name" ON "channels" USING btree ("name") WHERE deleted_at is null;--> statement-breakpoint
CREATE INDEX "deliveries_by_review" ON "deliveries" USING btree ("review_id","number");--> statement-breakpoint
CREATE INDEX "deliveries_by_channel" ON "deliveries" USING btree ("channel_id","number");--> statement-breakpoint
CREATE INDEX "deliveries_by_state" ON "deliveries" USING btree ("state","channel_id","attempted_at");--> statement-breakpoint
CREATE INDEX "deliveries_by_digest" ON "deliveries" USING btree ("digest_id") WHERE digest_id is not null;--> statement-breakpoint
CREATE INDEX "deliveries_by_age" ON "deliveries" USING btree ("created_at");--> statement-breakpoint
CREATE INDEX "queue_members_by_email" ON "queue_members" USING btree ("email");--> statement-breakpoint
CREATE UNIQUE INDEX "reviews_idempotency" ON "reviews" USING btree ("idempotency_key") WHERE idempotency_key is not null;--> statement-breakpoint
CREATE UNIQUE INDEX "reviews_dedupe" ON "reviews" USING btree ("dedupe_key") WHERE dedupe_key is not null;--> statement-breakpoint
CREATE INDEX "reviews_queue" ON "reviews" USING btree ("priority","deadline","number") WHERE status = 'pending';--> statement-breakpoint
CREATE INDEX "reviews_due" ON "reviews" USING btree ("deadline") WHERE status = 'pending';--> statement-breakpoint
CREATE INDEX "reviews_in_flight" ON "reviews" USING btree ("resumed_at") WHERE (status in ('decided', 'resumed') and outcome is null);--> statement-breakpoint
CREATE INDEX "reviews_settled_by_priority" ON "reviews" USING btree ("priority","deadline") WHERE (status <> 'pending' and (outcome is not null or status not in ('decided', 'resumed')));--> statement-breakpoint
CREATE INDEX "reviews_settled_by_deadline" ON "reviews" USING btree ("deadline") WHERE (status <> 'pending' and (outcome is not null or status not in ('decided', 'resumed')));--> statement-breakpoint
CREATE INDEX "reviews_settled_by_facet" ON "reviews" USING btree ("queue","tool","kind","status","risk","priority","decision_type","decided_by","outcome_status","degraded","escalated") WHERE (status <> 'pending' and (outcome is not null or status not in ('decided', 'resumed')));--> statement-breakpoint
CREATE INDEX "reviews_drafting" ON "reviews" USING btree ("created_at") WHERE draft like '%"status":"pending"%';--> statement-breakpoint
CREATE INDEX "reviews_unknown" ON "reviews" USING btree ("number","queue") WHERE outcome_status = 'unknown';--> statement-breakpoint
CREATE INDEX "reviews_precedent" ON "reviews" USING btree ("agent","tool","number") WHERE decided_by not in ('policy', 'timeout');--> statement-breakpoint
CREATE INDEX "reviews_by_time" ON "reviews" USING btree ("created_at");--> statement-breakpoint
CREATE INDEX "reviews_long_waits" ON "reviews" USING btree (coalesce(decided_at, deadline),"created_at") WHERE (status <> 'pending' and coalesce(decided_at, deadline) - created_at > interval '1 hour');--> statement-breakpoint
CREATE INDEX "reviews_halting" ON "reviews" USING btree (coalesce(task_id, session_id)) WHERE halting;--> statement-breakpoint
CREATE INDEX "reviews_rejected_calls" ON "reviews" USING btree ("agent","content_digest") WHERE status = 'rejected';--> statement-breakpoint
CREATE INDEX "reviews_by_agent" ON "reviews" USING btree ("agent","number");--> statement-breakpoint
CREATE INDEX "reviews_by_receiver" ON "reviews" USING btree ("handed_to","number") WHERE handed_to is not null;--> statement-breakpoint
CREATE INDEX "reviews_by_session" ON "reviews" USING btree ("session_id","number") WHERE session_id is not null;--> statement-breakpoint
CREATE INDEX "reviews_by_task" ON "reviews" USING btree ("task_id","number") WHERE task_id is not null;--> statement-breakpoint
CREATE INDEX "reviews_by_group" ON "reviews" USING btree ("group_id","number") WHERE group_id is not null;--> statement-breakpoint
CREATE INDEX "reviews_by_correlation" ON "reviews" USING btree ("correlation_id");--> statement-breakpoint
CREATE INDEX "reviews_to_purge" ON "reviews" USING btree ("kind",greatest(created_at, decided_at, resumed_at)) WHERE status in ('finished', 'rejected', 'expired', 'withdrawn') and not halting and purged_at is null;--> statement-breakpoint
CREATE INDEX "tasks_by_time" ON "tasks" USING btree ("ended_at");