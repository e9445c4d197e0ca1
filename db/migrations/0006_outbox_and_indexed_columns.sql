CREATE TABLE "followers" (
	"name" text PRIMARY KEY NOT NULL,
	"position" bigint NOT NULL
);
--> statement-breakpoint
DROP INDEX "reviews_queue";--> statement-breakpoint
DROP INDEX "reviews_drafting";--> statement-breakpoint
ALTER TABLE "audit" ADD COLUMN "standing" text;--> statement-breakpoint
ALTER TABLE "deliveries" ADD COLUMN "priority" "level" DEFAULT 'high' NOT NULL;--> statement-breakpoint
ALTER TABLE "deliveries" ADD COLUMN "leased_until" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "reviews" ADD COLUMN "summary_text" text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE "reviews" ADD COLUMN "searched_ids" text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE "reviews" ADD COLUMN "drafting" boolean DEFAULT false NOT NULL;--> statement-breakpoint
-- PostgreSQL's JSON holds neither NUL nor half a surrogate pair, so their escapes are replaced first.
CREATE FUNCTION parsed_once(stored text) RETURNS jsonb LANGUAGE sql IMMUTABLE
  RETURN regexp_replace(stored, '\\u(0000|d[89a-f]..)', '\\ufffd', 'g')::jsonb;
--> statement-breakpoint
UPDATE reviews SET
  summary_text = parsed_once(summary) ->> 'text',
  searched_ids = CASE WHEN parsed_once(masked_paths) ? '/payload/session_id' THEN '' ELSE coalesce(session_id, '') END
    || ' ' || CASE WHEN parsed_once(masked_paths) ? '/payload/task_id' THEN '' ELSE coalesce(task_id, '') END,
  drafting = coalesce(parsed_once(draft) ->> 'status' = 'pending', false);
--> statement-breakpoint
DROP FUNCTION parsed_once;
--> statement-breakpoint
UPDATE deliveries SET priority = reviews.priority FROM reviews
WHERE reviews.id = deliveries.review_id AND deliveries.state IN ('queued', 'retrying');
--> statement-breakpoint
CREATE INDEX "deliveries_due" ON "deliveries" USING btree ("channel_id","priority","due_at","number") WHERE state in ('queued', 'retrying');--> statement-breakpoint
CREATE INDEX "reviews_assigned" ON "reviews" USING btree ("assignee_id") WHERE status = 'pending' and assignee_id is not null;--> statement-breakpoint
CREATE INDEX "reviews_escalated" ON "reviews" USING btree ("queue") WHERE status = 'pending' and escalated;--> statement-breakpoint
CREATE INDEX "reviews_queue" ON "reviews" USING btree ("priority","deadline","number","queue") WHERE status = 'pending';--> statement-breakpoint
CREATE INDEX "reviews_drafting" ON "reviews" USING btree ("created_at") WHERE drafting;
--> statement-breakpoint
-- The work that earlier rows call for was stored with them.
INSERT INTO followers SELECT name, (SELECT coalesce(max(position), 0) FROM audit_seals) FROM unnest(ARRAY['notifications', 'model']) AS name;
--> statement-breakpoint
-- A waiting delivery needs no job any more. A new database has no table of jobs yet.
DO $$
BEGIN
  IF to_regclass('graphile_worker.jobs') IS NOT NULL THEN
    PERFORM graphile_worker.complete_jobs(ARRAY(SELECT id FROM graphile_worker.jobs WHERE task_identifier = 'deliver'));
  END IF;
END
$$;
--> statement-breakpoint
-- What a search reads.
CREATE FUNCTION searched_text(title text, summary_text text, searched_values text, tool text, agent text, searched_ids text)
  RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN title || ' ' || summary_text || ' ' || coalesce(searched_values, '') || ' ' || coalesce(tool, '') || ' ' || agent || ' ' || searched_ids;
--> statement-breakpoint
-- Tells the planner a common word, which the first reviews will hold, from a rare one, which needs an index.
CREATE STATISTICS reviews_searched ON (searched_text(title, summary_text, searched_values, tool, agent, searched_ids)) FROM reviews;
--> statement-breakpoint
-- The conditions are SETTLED and PENDING in db/schema/reviews.ts. Without pg_trgm a search finds the same, but reads every review.
DO $$
DECLARE
  definition constant text := 'CREATE INDEX %I ON reviews
    USING gin (searched_text(title, summary_text, searched_values, tool, agent, searched_ids) %s.gin_trgm_ops)
    WITH (gin_pending_list_limit = 512) WHERE %s';
  home regnamespace;
BEGIN
  CREATE EXTENSION IF NOT EXISTS pg_trgm;
  SELECT extnamespace INTO home FROM pg_extension WHERE extname = 'pg_trgm';
  EXECUTE format(definition, 'reviews_settled_by_text', home,
    $where$status <> 'pending' AND (outcome IS NOT NULL OR status NOT IN ('decided', 'resumed'))$where$);
  EXECUTE format(definition, 'reviews_pending_by_text', home, $where$status = 'pending'$where$);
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
