import { authorize } from "@/lib/base/permissions";
import type { Endpoint } from "@/server/api/base/endpoint";
import { agentEndpoints } from "./agents";
import { channelEndpoints } from "./channels";
import { deliveryEndpoints } from "./deliveries";
import { installEndpoints } from "./install";
import { policyEndpoints } from "./policy";
import { userEndpoints } from "./users";

/** Each function in lib/ authorizes too. Doing it first spares reading a body that would be refused. */
const forAdmins = (endpoint: Endpoint): Endpoint => ({
  ...endpoint,
  description: `For admins. ${endpoint.description ?? ""}`.trim(),
  async handle(call) {
    authorize(call.caller, "install.configure");
    return endpoint.handle(call);
  },
});

export const adminEndpoints: Endpoint[] = [
  ...policyEndpoints,
  ...agentEndpoints,
  ...userEndpoints,
  ...channelEndpoints,
  ...deliveryEndpoints,
  ...installEndpoints,
].map(forAdmins);
