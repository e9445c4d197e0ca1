ALTER TABLE "reviews" ADD COLUMN "queued" boolean DEFAULT false NOT NULL;--> statement-breakpoint
CREATE INDEX "reviews_halting_sessions" ON "reviews" USING btree ("session_id") WHERE halting;--> statement-breakpoint
CREATE INDEX "reviews_uncollected" ON "reviews" USING btree ("decided_at") WHERE status = 'decided' and handed_to <> agent;--> statement-breakpoint
-- These were routed to people, and a rule may yet deny them.
UPDATE reviews SET queued = true WHERE status IN ('pending', 'decided') AND strpos(routing, '"effect":"review"') > 0;
--> statement-breakpoint
-- PostgreSQL's JSON holds neither NUL nor half a surrogate pair, so their escapes are replaced on both sides.
WITH naming AS MATERIALIZED (
  SELECT version, rule ->> 'name' AS name, rule ->> 'queue' AS queue
  FROM policies, jsonb_array_elements(regexp_replace(document, '\\u(0000|d[89a-f]..)', '\\ufffd', 'g')::jsonb -> 'rules') AS rule
  WHERE rule ->> 'effect' <> 'review' AND rule ->> 'queue' IS NOT NULL
)
UPDATE reviews SET queued = true
WHERE decided_by = 'policy' AND queue IN (SELECT queue FROM naming) AND EXISTS (
  SELECT FROM naming, CAST(regexp_replace(routing, '\\u(0000|d[89a-f]..)', '\\ufffd', 'g') AS jsonb) AS route
  WHERE naming.version = (route ->> 'version')::integer AND naming.name = route ->> 'rule'
);
