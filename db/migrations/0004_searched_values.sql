ALTER TABLE "reviews" ADD COLUMN "searched_values" text;
--> statement-breakpoint
DROP INDEX IF EXISTS reviews_settled_by_text;
--> statement-breakpoint
DROP STATISTICS reviews_searched;
--> statement-breakpoint
DROP FUNCTION searched_text;
--> statement-breakpoint
-- An approval of arguments that were edited before it counts as an edit, and names the editor.
UPDATE reviews SET
  decision_type = 'edit',
  decision = left(decision, -1) || ',"edited_by":' || edits.editor || '}',
  masked_decision = left(masked_decision, -1) || ',"edited_by":' || edits.editor || '}'
FROM (
  SELECT DISTINCT ON (review_id) review_id, json_build_object('type', actor_type, 'id', actor_id, 'name', actor_name)::text AS editor
  FROM audit WHERE action = 'review.edited' ORDER BY review_id, id DESC
) AS edits
WHERE reviews.id = edits.review_id AND decision_type = 'approve' AND NOT EXISTS (
  SELECT FROM audit WHERE audit.review_id = reviews.id AND action = 'review.created'
    AND strpos(data, '"arguments_digest":"' || reviews.arguments_digest || '"') > 0
);
--> statement-breakpoint
-- The member "text" of a summary, wherever it stands. PostgreSQL's JSON would refuse NUL and half a surrogate pair.
-- Two control characters, which JSON never holds bare, stand in for escaped backslashes and quotes meanwhile.
CREATE FUNCTION summary_text(summary text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN replace(replace(
    split_part(split_part(replace(replace(summary, E'\\\\', chr(1)), E'\\"', chr(2)), '"text":"', 2), '"', 1),
    chr(1), E'\\'), chr(2), '"');
--> statement-breakpoint
-- What a search reads. An id in which something was masked is left out.
CREATE FUNCTION searched_text(
  title text, summary text, searched_values text, tool text, agent text, session_id text, task_id text, masked_paths text
) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN title || ' ' || summary_text(summary) || ' ' || coalesce(searched_values, '') || ' ' || coalesce(tool, '') || ' ' || agent
    || ' ' || CASE WHEN session_id IS NULL OR strpos(masked_paths, '"/payload/session_id"') > 0 THEN '' ELSE session_id END
    || ' ' || CASE WHEN task_id IS NULL OR strpos(masked_paths, '"/payload/task_id"') > 0 THEN '' ELSE task_id END;
--> statement-breakpoint
-- Tells the planner a common word, which the newest reviews will hold, from a rare one, which needs the index.
CREATE STATISTICS reviews_searched
  ON (searched_text(title, summary, searched_values, tool, agent, session_id, task_id, masked_paths)) FROM reviews;
--> statement-breakpoint
-- The condition is SETTLED in db/schema/reviews.ts. Without pg_trgm a search finds the same, but reads every review.
DO $$
BEGIN
  CREATE EXTENSION IF NOT EXISTS pg_trgm;
  EXECUTE format($index$
    CREATE INDEX reviews_settled_by_text ON reviews
    USING gin (searched_text(title, summary, searched_values, tool, agent, session_id, task_id, masked_paths) %s.gin_trgm_ops)
    WITH (gin_pending_list_limit = 512)
    WHERE status <> 'pending' AND (outcome IS NOT NULL OR status NOT IN ('decided', 'resumed'))$index$,
    (SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'pg_trgm'));
EXCEPTION WHEN feature_not_supported OR undefined_file OR insufficient_privilege THEN
  RAISE WARNING 'Search has no index: %', SQLERRM;
END
$$;
--> statement-breakpoint
-- Statistics of an empty table would have the planner prefer to read all of it, long after it has grown.
DO $$
BEGIN
  IF EXISTS (SELECT FROM reviews) THEN ANALYZE reviews; END IF;
END
$$;
--> statement-breakpoint
-- Only the application can tell a secret. It fills the column in the background, as it masks stored reviews again.
UPDATE install SET remasked_from = NULL;
