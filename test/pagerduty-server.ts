import { z } from "zod";
import { startReceiver } from "./notifications";

export const ROUTING_KEY = "sampleroutingkey0000000000000000";

const addressed = { routing_key: z.string().length(32), dedup_key: z.string().min(1).max(255) };
const event = z.discriminatedUnion("event_action", [
  z.strictObject({ ...addressed, event_action: z.enum(["acknowledge", "resolve"]) }),
  z.strictObject({
    ...addressed,
    event_action: z.literal("trigger"),
    client: z.string().optional(),
    client_url: z.url().optional(),
    links: z.array(z.strictObject({ href: z.url(), text: z.string().optional() })).optional(),
    payload: z.strictObject({
      summary: z.string().min(1).max(1024),
      source: z.string().min(1),
      severity: z.enum(["critical", "error", "warning", "info"]),
      timestamp: z.iso.datetime({ offset: true }).optional(),
      component: z.string().optional(),
      group: z.string().optional(),
      class: z.string().optional(),
      custom_details: z.looseObject({}).optional(),
    }),
  }),
]);

/** The Events API v2 on loopback, for the calling test. */
export async function startPagerDuty() {
  const alerts = [];

  function answer({ path, body }) {
    if (path !== "/v2/enqueue") return 404;
    const { data, error } = event.safeParse(JSON.parse(body));
    const errors =
      Buffer.byteLength(body) > 512_000 ? ["Too large"] : error?.issues.map((issue) => issue.path.join("."));
    if (errors) return { status: 400, body: { status: "invalid event", message: "Event object is invalid", errors } };
    const { dedup_key, routing_key, event_action } = data;
    const open = alerts.find(
      (alert) => alert.open && alert.dedup_key === dedup_key && alert.routing_key === routing_key,
    );
    if (event_action === "trigger" && !open) alerts.push({ ...data, open: true });
    if (event_action === "resolve" && open) open.open = false;
    return { status: 202, body: { status: "success", message: "Event processed", dedup_key } };
  }

  const server = await startReceiver(answer);
  return {
    ...server,
    /** Each as the trigger that opened it, with `open`. */
    alerts,
    /** The action of every request, accepted or not. */
    actions: () => server.requests.map(({ body }) => JSON.parse(body).event_action),
    settings: { url: `${server.url}/v2/enqueue`, routing_key: ROUTING_KEY },
  };
}
