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
--> statement-breakpoint
-- What a search reads. `summary` is JSON that begins with its text. An id in which something was masked is left out.
CREATE FUNCTION searched_text(title text, summary text, tool text, agent text, session_id text, task_id text, masked_paths text)
  RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN title || ' ' || split_part(substr(summary, 10), '","source":', 1) || ' ' || coalesce(tool, '') || ' ' || agent
    || ' ' || CASE WHEN session_id IS NULL OR strpos(masked_paths, '"/payload/session_id"') > 0 THEN '' ELSE session_id END
    || ' ' || CASE WHEN task_id IS NULL OR strpos(masked_paths, '"/payload/task_id"') > 0 THEN '' ELSE task_id END;
--> statement-breakpoint
-- Tells the planner a common word, which the newest reviews will hold, from a rare one, which needs the index.
CREATE STATISTICS reviews_searched ON (searched_text(title, summary, tool, agent, session_id, task_id, masked_paths)) FROM reviews;
--> statement-breakpoint
-- These tell it which common values never meet, such as an agent and another agent's tool.
CREATE STATISTICS reviews_facets (mcv) ON queue, tool, kind, status, risk, decision_type, decided_by, outcome_status FROM reviews;
--> statement-breakpoint
CREATE STATISTICS reviews_agents (mcv) ON agent, handed_to, tool, kind, status, risk, priority, decision_type FROM reviews;
--> statement-breakpoint
-- The condition is SETTLED in db/schema/reviews.ts. Without pg_trgm a search finds the same, but reads every review.
DO $$
BEGIN
  CREATE EXTENSION IF NOT EXISTS pg_trgm;
  EXECUTE format($index$
    CREATE INDEX reviews_settled_by_text ON reviews
    USING gin (searched_text(title, summary, tool, agent, session_id, task_id, masked_paths) %s.gin_trgm_ops)
    WITH (gin_pending_list_limit = 512)
    WHERE status <> 'pending' AND (outcome IS NOT NULL OR status NOT IN ('decided', 'resumed'))$index$,
    (SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'pg_trgm'));
EXCEPTION WHEN feature_not_supported OR undefined_file OR insufficient_privilege THEN
  RAISE WARNING 'Search has no index: %', SQLERRM;
END
$$;
--> statement-breakpoint
-- Each review leaves dead entries in the indexes of the queue. By default they would pile up to a fifth of all history.
ALTER TABLE reviews SET (autovacuum_vacuum_threshold = 10000, autovacuum_vacuum_scale_factor = 0.01);
