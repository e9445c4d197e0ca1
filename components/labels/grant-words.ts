import { toPath } from "@/lib/base/json/pointer";
import type { Grant } from "@/lib/grants/types";

/** The arguments at these pointers, in a sentence. */
export const argumentNames = (pointers: string[]): string =>
  new Intl.ListFormat("en").format(pointers.map((pointer) => toPath(pointer).join(".")));

export const GRANT_STATUS: Record<Grant["status"], string> = {
  active: "Active",
  used_up: "Used up",
  expired: "Expired",
  revoked: "Revoked",
  stopped: "Run stopped",
  access_lost: "Giver lost access",
  tool_changed: "Tool changed",
  rule_changed: "Rule changed",
  restored: "Backup restored",
};
