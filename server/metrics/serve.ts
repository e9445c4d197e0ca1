import { timingSafeEqual } from "node:crypto";
import type { Server } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { digest } from "@/lib/base/digest";
import { isDatabaseAway, logFailure } from "@/lib/base/log-failure";
import { runtime } from "@/lib/base/runtime";
import { readBacklog } from "@/lib/install/read-backlog";
import type { Handler } from "../http/pages";
import { send, sendProblem } from "../http/send";
import { installMetrics } from "./install";
import { replicaMetrics } from "./replica";

/** Well inside Prometheus's own ten seconds, so that a slow database costs only the install's figures. */
const PATIENCE_MS = 3000;

async function readInstall(): Promise<string> {
  try {
    return await installMetrics(await readBacklog(runtime().db)).metrics();
  } catch (error) {
    if (!isDatabaseAway(error)) logFailure("the metrics", error);
    return "";
  }
}

const turnedOff: Handler = async (_request, response) =>
  sendProblem(response, 404, "not_found", "Metrics are off. Set HOLDSHORT_METRICS_TOKEN to turn them on.");

/** The token is a setting and not a row, so that a scrape works while the database is away. */
export function serveMetrics(token: string | undefined, server: Server): Handler {
  if (!token) return turnedOff;
  const expected = Buffer.from(digest(token));
  const replica = replicaMetrics(server);
  let reading: Promise<string> | undefined;

  return async (request, response) => {
    const given = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? "")?.[1] ?? "";
    if (!timingSafeEqual(Buffer.from(digest(given)), expected)) {
      response.setHeader("www-authenticate", "Bearer");
      return sendProblem(response, 401, "unauthenticated", "Send the metrics token as `Authorization: Bearer`.");
    }
    // Scrapes that overlap share one reading, so they cannot pile up on a slow database.
    reading ??= readInstall().finally(() => {
      reading = undefined;
    });
    const install = await Promise.race([reading, sleep(PATIENCE_MS, "", { ref: false })]);
    send(response, 200, replica.contentType, `${await replica.metrics()}\n${install}`);
  };
}
