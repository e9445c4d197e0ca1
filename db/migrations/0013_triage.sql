CREATE TABLE "viewers" (
	"user_id" uuid PRIMARY KEY NOT NULL,
	"review_id" uuid NOT NULL,
	"seen_at" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
ALTER TABLE "reviews" ADD COLUMN "escalated" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "reviews" ADD COLUMN "assignee_id" uuid;--> statement-breakpoint
ALTER TABLE "reviews" ADD COLUMN "assignee_name" text;--> statement-breakpoint
ALTER TABLE "reviews" ADD COLUMN "assigned_until" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "reviews" ADD COLUMN "decision_type" text;--> statement-breakpoint
ALTER TABLE "reviews" ADD COLUMN "decided_by" text;--> statement-breakpoint
ALTER TABLE "reviews" ADD COLUMN "decided_at" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "reviews" ADD COLUMN "outcome_status" text;--> statement-breakpoint
CREATE INDEX "reviews_unknown" ON "reviews" USING btree ("number") WHERE outcome_status = 'unknown';--> statement-breakpoint
CREATE INDEX "reviews_precedent" ON "reviews" USING btree ("agent","tool","number") WHERE decided_by not in ('policy', 'timeout');--> statement-breakpoint
CREATE INDEX "reviews_by_time" ON "reviews" USING btree ("created_at");