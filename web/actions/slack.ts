"use server";

import { linkMember, unlinkMember } from "@/lib/notifications/channels/slack-members";
import { asUser } from "@/web/action";

export async function linkMemberAction(email: string, workspaceId: string, memberId: string) {
  return asUser((admin) => linkMember(admin, { email, workspace_id: workspaceId, member_id: memberId }));
}

export async function unlinkMemberAction(workspaceId: string, memberId: string) {
  return asUser((admin) => unlinkMember(admin, { workspace_id: workspaceId, member_id: memberId }));
}
