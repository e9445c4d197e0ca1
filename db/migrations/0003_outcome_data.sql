ALTER TABLE "payloads" ADD COLUMN "outcome_data" text;--> statement-breakpoint
ALTER TABLE "payloads" ADD COLUMN "masked_outcome_data" text;