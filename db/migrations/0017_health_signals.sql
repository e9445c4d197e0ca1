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
ALTER TABLE "deliveries" DROP CONSTRAINT "deliveries_review_has_cause";--> statement-breakpoint
ALTER TABLE "alerts" ADD CONSTRAINT "alerts_agent_agents_name_fk" FOREIGN KEY ("agent") REFERENCES "public"."agents"("name") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "reviews_by_close" ON "reviews" USING btree (coalesce(decided_at, deadline));--> statement-breakpoint
CREATE INDEX "tasks_by_time" ON "tasks" USING btree ("ended_at");--> statement-breakpoint
ALTER TABLE "deliveries" ADD CONSTRAINT "deliveries_review_has_cause" CHECK ((review_id is not null or reason = 'alert') = (audit_id is not null));