import type { Actor, ActorRef, SystemActor } from "./actors";

export const COMMAND_LINE: SystemActor = { type: "command", id: null, name: "command line" };
export const DEFAULT_POLICY: SystemActor = { type: "policy", id: null, name: "default policy" };
export const STOPPED_RUN: SystemActor = { type: "policy", id: null, name: "stopped run" };
export const TIMEOUT: SystemActor = { type: "timeout", id: null, name: "time-out" };
export const SYSTEM: SystemActor = { type: "system", id: null, name: "Holdshort" };

/** How records name an actor. A user is named by email address, which unlike a display name is unique. */
export const refOf = (actor: Actor): ActorRef => ({
  type: actor.type,
  id: actor.id,
  name: actor.type === "user" ? actor.email : actor.name,
});
