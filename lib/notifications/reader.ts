import type { UserActor } from "@/lib/base/actors";

/** A channel gets what an auditor would see in a list: secrets masked, and no resume token. */
export const READER: UserActor = {
  type: "user",
  role: "auditor",
  id: "",
  name: "",
  email: "",
  queues: [],
  leads: [],
  via: "api",
};
