DROP INDEX "reviews_rejected_calls";--> statement-breakpoint
CREATE INDEX "reviews_rejected_calls" ON "reviews" USING btree ("agent","content_digest") WHERE status = 'rejected';