CREATE TABLE "policies" (
	"version" integer PRIMARY KEY NOT NULL,
	"source" text NOT NULL,
	"document" text NOT NULL,
	"applied_by" text NOT NULL,
	"applied_at" timestamp (3) with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "queue_members" (
	"queue" text NOT NULL,
	"email" text NOT NULL,
	CONSTRAINT "queue_members_queue_email_pk" PRIMARY KEY("queue","email")
);
--> statement-breakpoint
ALTER TABLE "reviews" ADD COLUMN "asked" text NOT NULL;--> statement-breakpoint
ALTER TABLE "reviews" ADD COLUMN "routing" text NOT NULL;--> statement-breakpoint
CREATE INDEX "queue_members_by_email" ON "queue_members" USING btree ("email");