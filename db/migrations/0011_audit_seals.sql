CREATE TABLE "audit_seals" (
	"position" bigint PRIMARY KEY NOT NULL,
	"audit_id" bigint NOT NULL,
	CONSTRAINT "audit_seals_auditId_unique" UNIQUE("audit_id")
);
--> statement-breakpoint
CREATE TABLE "sealer_progress" (
	"id" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"settled_id" bigint NOT NULL,
	CONSTRAINT "sealer_progress_has_one_row" CHECK ("sealer_progress"."id")
);
--> statement-breakpoint
CREATE TRIGGER audit_seals_is_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_seals
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
--> statement-breakpoint
ALTER TABLE audit_seals ENABLE ALWAYS TRIGGER audit_seals_is_append_only;
