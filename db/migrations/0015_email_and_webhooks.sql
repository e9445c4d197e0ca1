CREATE TABLE "email_choices" (
	"user_id" uuid PRIMARY KEY NOT NULL,
	"new_from" "level",
	"reminders" boolean NOT NULL,
	"escalations" boolean NOT NULL
);
--> statement-breakpoint
CREATE TABLE "webhook_messages" (
	"delivery_id" uuid PRIMARY KEY NOT NULL,
	"agent" text,
	"event_id" text NOT NULL,
	"body" text NOT NULL
);
--> statement-breakpoint
ALTER TABLE "email_choices" ADD CONSTRAINT "email_choices_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "webhook_messages" ADD CONSTRAINT "webhook_messages_delivery_id_deliveries_id_fk" FOREIGN KEY ("delivery_id") REFERENCES "public"."deliveries"("id") ON DELETE cascade ON UPDATE no action;