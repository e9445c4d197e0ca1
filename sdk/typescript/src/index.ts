export type { ClaimOptions } from "./claim.js";
export { type ClientOptions, type DryRun, type Handoff, Holdshort, type PostOptions } from "./client.js";
export { HoldshortError, NotRunError } from "./errors.js";
export { type CallOptions, type Guarded, guard, type Tool } from "./guard.js";
export type * from "./handoff-types.js";
export { LongDecimal, parseExact, RawJson, stringifyExact } from "./json.js";
export type { ToolDescription } from "./registry.js";
export type * from "./types.js";
export { verifyWebhook, type WebhookEvent } from "./webhook.js";
