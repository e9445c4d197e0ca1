import type { z } from "zod";
import { ACCOUNT_EVENTS } from "./accounts";
import { AGENT_EVENTS } from "./agents";
import { CHANNEL_EVENTS } from "./channels";
import { GRANT_EVENTS } from "./grants";
import { HEALTH_EVENTS } from "./health";
import { INSTALL_EVENTS } from "./install";
import { POLICY_EVENTS } from "./policy";
import { REVIEW_EVENTS, type ReviewEvent, reviewSubject } from "./reviews";
import type { EventOf } from "./shapes";

const OTHER_EVENTS = {
  ...ACCOUNT_EVENTS,
  ...AGENT_EVENTS,
  ...CHANNEL_EVENTS,
  ...GRANT_EVENTS,
  ...HEALTH_EVENTS,
  ...INSTALL_EVENTS,
  ...POLICY_EVENTS,
};

export type AuditEvent = ReviewEvent | EventOf<typeof OTHER_EVENTS>;

/** Every action, with the shape of its data. */
export const DATA_SHAPES = new Map<string, z.ZodType>([
  ...Object.entries(OTHER_EVENTS),
  ...Object.entries(REVIEW_EVENTS).map(([action, shape]) => [action, reviewSubject.extend(shape.shape)] as const),
]);
