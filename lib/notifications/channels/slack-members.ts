import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { slackMembers, users } from "@/db/schema";
import * as field from "@/lib/accounts/schemas";
import { lockUser, refuseIfDisabled } from "@/lib/accounts/users";
import { recordAudit } from "@/lib/audit/record";
import type { Actor, UserActor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { actorColumns, toUserActor } from "@/lib/credentials/user-actor";
import type { LinkedMember, SlackMember } from "@/lib/notifications/drivers/slack/types";

const slackId = (pattern: RegExp, advice: string) => z.string().trim().toUpperCase().regex(pattern, advice);

const member = z.object({
  workspace_id: slackId(/^[TE][A-Z0-9]{2,30}$/, "Enter the workspace's ID, such as T0123ABCD, and not its name"),
  member_id: slackId(/^[UW][A-Z0-9]{2,30}$/, "Enter the member ID, such as U0123ABCD, and not the name"),
});
export const memberLink = member.extend({ email: field.email });

const isMember = ({ workspace_id, member_id }: SlackMember) =>
  and(eq(slackMembers.workspaceId, workspace_id), eq(slackMembers.memberId, member_id));

const owner = eq(users.id, slackMembers.userId);
const disabled = sql<boolean>`${users.disabledAt} is not null`;

export async function listMembers(actor: Actor): Promise<LinkedMember[]> {
  authorize(actor, "install.configure");
  const { workspaceId, memberId } = slackMembers;
  return runtime()
    .db.select({ workspace_id: workspaceId, member_id: memberId, email: users.email, role: users.role, disabled })
    .from(slackMembers)
    .innerJoin(users, owner)
    .orderBy(users.email, workspaceId, memberId);
}

export async function linkMember(actor: Actor, input: z.input<typeof memberLink>): Promise<void> {
  authorize(actor, "install.configure");
  const data = parseInput(memberLink, input);
  await runtime().db.transaction(async (tx) => {
    const user = await lockUser(tx, data.email);
    refuseIfDisabled(user);
    const row = { workspaceId: data.workspace_id, memberId: data.member_id, userId: user.id };
    const [added] = await tx.insert(slackMembers).values(row).onConflictDoNothing().returning();
    if (added) return recordAudit(tx, actor, { action: "slack_member.linked", data });

    const [taken] = await tx
      .select({ email: users.email })
      .from(slackMembers)
      .innerJoin(users, owner)
      .where(isMember(data));
    if (taken?.email === user.email) return;
    const detail = `This member is linked to ${taken?.email ?? "another user"}. Unlink them first.`;
    throw new Refusal("conflict", detail, { errors: [{ pointer: "/member_id", detail }] });
  });
}

export async function unlinkMember(actor: Actor, input: SlackMember): Promise<void> {
  authorize(actor, "install.configure");
  const ids = parseInput(member, input);
  await runtime().db.transaction(async (tx) => {
    const [removed] = await tx.delete(slackMembers).where(isMember(ids)).returning();
    if (!removed) return;
    const [user] = await tx.select({ email: users.email }).from(users).where(eq(users.id, removed.userId));
    if (user) await recordAudit(tx, actor, { action: "slack_member.unlinked", data: { ...ids, ...user } });
  });
}

/** Who a click is from. Nothing is cached, so unlinking, disabling and a change of role or queue apply at once. */
export async function authenticateMember(ids: SlackMember): Promise<UserActor> {
  const [user] = await runtime()
    .db.select({ ...actorColumns, disabled })
    .from(slackMembers)
    .innerJoin(users, owner)
    .where(isMember(ids));
  if (!user) {
    const ask = `Ask an admin to link workspace ${ids.workspace_id}, member ${ids.member_id}, under Settings, Slack.`;
    throw new Refusal("unauthenticated", `Your Slack account is not linked to a Holdshort account. ${ask}`);
  }
  if (user.disabled) throw new Refusal("unauthenticated", "Your Holdshort account is disabled.");
  return toUserActor(user, "slack");
}
