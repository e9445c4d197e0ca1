CREATE TYPE "public"."level" AS ENUM('critical', 'high', 'medium', 'low');--> statement-breakpoint
CREATE TABLE "users" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"email" text NOT NULL,
	"name" text NOT NULL,
	"role" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"disabled_at" timestamp (3) with time zone,
	CONSTRAINT "users_email_unique" UNIQUE("email")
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
	"data" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "install" (
	"id" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"secret_fingerprint" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "install_has_one_row" CHECK ("install"."id")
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
	"state" text
);
--> statement-breakpoint
CREATE TABLE "reviews" (
	"id" uuid PRIMARY KEY NOT NULL,
	"number" bigint GENERATED ALWAYS AS IDENTITY (sequence name "reviews_number_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"kind" text NOT NULL,
	"status" text NOT NULL,
	"version" integer DEFAULT 1 NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"agent" text NOT NULL,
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
	"tool" text,
	"arguments_digest" text,
	"baseline" text,
	"risk" "level" NOT NULL,
	"priority" "level" NOT NULL,
	"queue" text NOT NULL,
	"allowed_decisions" text NOT NULL,
	"options" text NOT NULL,
	"requires_confirmation" boolean NOT NULL,
	"approvals_needed" integer DEFAULT 1 NOT NULL,
	"approvals" text NOT NULL,
	"halting" boolean NOT NULL,
	"deadline" timestamp (3) with time zone NOT NULL,
	"timeout_ms" bigint NOT NULL,
	"on_timeout" text NOT NULL,
	"default_option" text,
	"escalate_to" text NOT NULL,
	"valid_for_ms" bigint NOT NULL,
	"decision" text,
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
CREATE TABLE "tools" (
	"agent" text NOT NULL,
	"name" text NOT NULL,
	"version" text,
	"description" text,
	"input_schema" text,
	"schema_digest" text,
	"risk" "level",
	CONSTRAINT "tools_agent_name_pk" PRIMARY KEY("agent","name")
);
--> statement-breakpoint
ALTER TABLE "payloads" ADD CONSTRAINT "payloads_review_id_reviews_id_fk" FOREIGN KEY ("review_id") REFERENCES "public"."reviews"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "reviews" ADD CONSTRAINT "reviews_agent_agents_name_fk" FOREIGN KEY ("agent") REFERENCES "public"."agents"("name") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "reviews" ADD CONSTRAINT "reviews_to_agent_agents_name_fk" FOREIGN KEY ("to_agent") REFERENCES "public"."agents"("name") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "reviews" ADD CONSTRAINT "reviews_handed_to_agents_name_fk" FOREIGN KEY ("handed_to") REFERENCES "public"."agents"("name") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tasks" ADD CONSTRAINT "tasks_agent_agents_name_fk" FOREIGN KEY ("agent") REFERENCES "public"."agents"("name") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tools" ADD CONSTRAINT "tools_agent_agents_name_fk" FOREIGN KEY ("agent") REFERENCES "public"."agents"("name") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "audit_by_review" ON "audit" USING btree ("review_id","id");--> statement-breakpoint
CREATE INDEX "audit_by_action" ON "audit" USING btree ("action","id");--> statement-breakpoint
CREATE INDEX "audit_by_actor" ON "audit" USING btree ("actor_name","id");--> statement-breakpoint
CREATE INDEX "audit_by_time" ON "audit" USING btree ("at");--> statement-breakpoint
CREATE UNIQUE INDEX "reviews_idempotency" ON "reviews" USING btree ("agent","idempotency_key") WHERE idempotency_key is not null;--> statement-breakpoint
CREATE UNIQUE INDEX "reviews_dedupe" ON "reviews" USING btree ("agent","dedupe_key") WHERE dedupe_key is not null;--> statement-breakpoint
CREATE INDEX "reviews_queue" ON "reviews" USING btree ("priority","deadline","number") WHERE status = 'pending';--> statement-breakpoint
CREATE INDEX "reviews_due" ON "reviews" USING btree ("deadline") WHERE status = 'pending';--> statement-breakpoint
CREATE INDEX "reviews_unreported" ON "reviews" USING btree ("resumed_at") WHERE status = 'resumed' and outcome is null;--> statement-breakpoint
CREATE INDEX "reviews_halting" ON "reviews" USING btree ("agent") WHERE halting;--> statement-breakpoint
CREATE INDEX "reviews_rejected_calls" ON "reviews" USING btree ("agent","arguments_digest") WHERE status = 'rejected';--> statement-breakpoint
CREATE INDEX "reviews_by_agent" ON "reviews" USING btree ("agent","number");--> statement-breakpoint
CREATE INDEX "reviews_by_receiver" ON "reviews" USING btree ("handed_to","number") WHERE handed_to is not null;--> statement-breakpoint
CREATE INDEX "reviews_by_session" ON "reviews" USING btree ("session_id","number") WHERE session_id is not null;--> statement-breakpoint
CREATE INDEX "reviews_by_task" ON "reviews" USING btree ("task_id","number") WHERE task_id is not null;--> statement-breakpoint
CREATE INDEX "reviews_by_group" ON "reviews" USING btree ("group_id","number") WHERE group_id is not null;--> statement-breakpoint
CREATE INDEX "reviews_by_correlation" ON "reviews" USING btree ("correlation_id");