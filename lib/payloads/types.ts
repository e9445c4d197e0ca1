import type { JsonText, Kind } from "@/db/types";
import type { CheckpointFields } from "./kinds/checkpoint";
import type { ClarificationFields } from "./kinds/clarification";
import type { IncompleteTaskFields } from "./kinds/incomplete-task";
import type { SnapshotFields } from "./kinds/snapshot";
import type { ToolFailureFields } from "./kinds/tool-failure";

export type { Message, Speaker } from "@/lib/payloads/fields/conversation";
export type { MessagePart } from "@/lib/payloads/fields/message-parts";
export type { Preview } from "./kinds/preview";

/** A field that the format does not know, or whose value could not be read. */
export interface OtherField {
  pointer: string;
  value: JsonText;
}

/** Every field is there: a missing one is null, an empty list, or an object of those. Data is JSON text. */
type Content<K extends Kind, Fields> = Omit<Fields, "kind"> & { kind: K; other: OtherField[] };

export type CheckpointContent = Content<"checkpoint", CheckpointFields>;
export type IncompleteTaskContent = Content<"incomplete_task", IncompleteTaskFields>;
export type ToolFailureContent = Content<"tool_failure", ToolFailureFields>;
export type SnapshotContent = Content<"snapshot", SnapshotFields>;
export type ClarificationContent = Content<"clarification", ClarificationFields>;

/** A payload as its view shows it. */
export type ReviewContent =
  CheckpointContent | IncompleteTaskContent | ToolFailureContent | SnapshotContent | ClarificationContent;
