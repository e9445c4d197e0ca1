CREATE TABLE "charges" (
	"review_number" bigint NOT NULL,
	"counter" text NOT NULL,
	"agent" text NOT NULL,
	"rule" text NOT NULL,
	"tool" text NOT NULL,
	"amount" numeric NOT NULL,
	"at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "charges_review_number_counter_pk" PRIMARY KEY("review_number","counter")
);
--> statement-breakpoint
CREATE TABLE "grants" (
	"id" uuid PRIMARY KEY NOT NULL,
	"review_id" uuid NOT NULL,
	"giver_id" uuid NOT NULL,
	"given_by" text NOT NULL,
	"agent" text NOT NULL,
	"session_id" text NOT NULL,
	"shown_session_id" text NOT NULL,
	"tool" text NOT NULL,
	"rule" text NOT NULL,
	"vary" text NOT NULL,
	"call_digest" text NOT NULL,
	"tool_digest" text NOT NULL,
	"calls" integer NOT NULL,
	"used" integer DEFAULT 0 NOT NULL,
	"created_at" timestamp (3) with time zone NOT NULL,
	"expires_at" timestamp (3) with time zone NOT NULL,
	"ending" text,
	CONSTRAINT "grants_not_overused" CHECK (used <= calls)
);
--> statement-breakpoint
CREATE TABLE "stops" (
	"agent" text NOT NULL,
	"session_id" text NOT NULL,
	"shown_session_id" text NOT NULL,
	"by" text NOT NULL,
	"at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"note" text,
	CONSTRAINT "stops_agent_session_id_pk" PRIMARY KEY("agent","session_id")
);
--> statement-breakpoint
ALTER TABLE "grants" ADD CONSTRAINT "grants_review_id_reviews_id_fk" FOREIGN KEY ("review_id") REFERENCES "public"."reviews"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "grants" ADD CONSTRAINT "grants_giver_id_users_id_fk" FOREIGN KEY ("giver_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "charges_in_window" ON "charges" USING btree ("agent","counter","at");--> statement-breakpoint
CREATE INDEX "charges_by_time" ON "charges" USING btree ("at");--> statement-breakpoint
CREATE INDEX "grants_by_session" ON "grants" USING btree ("agent","session_id");--> statement-breakpoint
CREATE INDEX "grants_by_expiry" ON "grants" USING btree ("expires_at");