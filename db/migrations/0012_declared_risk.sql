ALTER TABLE "tools" ADD COLUMN "declared_risk" "level";--> statement-breakpoint
UPDATE "tools" SET "declared_risk" = "risk";
