CREATE TABLE "slack_members" (
	"workspace_id" text NOT NULL,
	"member_id" text NOT NULL,
	"user_id" uuid NOT NULL,
	CONSTRAINT "slack_members_workspace_id_member_id_pk" PRIMARY KEY("workspace_id","member_id")
);
--> statement-breakpoint
ALTER TABLE "slack_members" ADD CONSTRAINT "slack_members_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;