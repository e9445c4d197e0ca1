ALTER TABLE "audit" ADD COLUMN "agent" text;--> statement-breakpoint
ALTER TABLE "audit" ADD COLUMN "tool" text;--> statement-breakpoint
CREATE INDEX "audit_by_agent" ON "audit" USING btree ("agent","id");--> statement-breakpoint
CREATE INDEX "audit_by_tool" ON "audit" USING btree ("tool","id");