CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is append-only: % is not allowed', TG_TABLE_NAME, TG_OP USING ERRCODE = 'insufficient_privilege';
END
$$;
--> statement-breakpoint
CREATE TRIGGER audit_is_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
--> statement-breakpoint
-- ALWAYS keeps it in force when session_replication_role is set to replica.
ALTER TABLE audit ENABLE ALWAYS TRIGGER audit_is_append_only;
--> statement-breakpoint
CREATE TRIGGER audit_seals_is_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_seals
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
--> statement-breakpoint
ALTER TABLE audit_seals ENABLE ALWAYS TRIGGER audit_seals_is_append_only;
--> statement-breakpoint
-- A usual payload is then compressed quickly and kept in its row, with no second table to write.
ALTER TABLE payloads SET (toast_tuple_target = 4000);
--> statement-breakpoint
DO $$
BEGIN
  ALTER TABLE payloads ALTER original SET COMPRESSION lz4, ALTER payload SET COMPRESSION lz4,
    ALTER masked_payload SET COMPRESSION lz4, ALTER arguments SET COMPRESSION lz4, ALTER state SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
  -- Some builds of PostgreSQL lack lz4, and keep the default.
END
$$;
