import type { Role } from "@/db/types";

export interface SlackMember {
  workspace_id: string;
  member_id: string;
}

/** A member with the user that they act as. */
export interface LinkedMember extends SlackMember {
  email: string;
  role: Role;
  disabled: boolean;
}
