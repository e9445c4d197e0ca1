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
-- Only the application can tell a secret. It fills the column in the background, as it masks stored reviews again.
UPDATE install SET remasked_from = NULL;
