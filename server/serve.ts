import { getRequestListener } from "@hono/node-server";
import { startSealing } from "@/lib/audit/chain/seal";
import { logFailure } from "@/lib/base/log-failure";
import { startWatchingHolds } from "@/lib/credentials/holds";
import { startWakingReaders } from "@/lib/events/waiting";
import { startWatchingDatabase } from "@/lib/install/watch-database";
import { startPurging } from "@/lib/retention/purge";
import { startWaking } from "@/lib/reviews/core/waiting";
import { startSweeping } from "@/lib/reviews/deadlines/sweep";
import { startFinishingStops } from "@/lib/reviews/sessions/finish-stops";
import { writeNote } from "@/server/process/data-folder";
import type { Lifetime } from "@/server/process/lifetime";
import type { Settings } from "@/server/process/settings";
import { api } from "./api/app";
import { listen } from "./http/listen";
import { requireBuiltPages, startPages } from "./http/pages";
import { type Handlers, router } from "./http/router";
import { startBackgroundWork } from "./jobs";
import { serveMetrics } from "./metrics/serve";
import { openInstall } from "./open-install";
import { protocolOf } from "./traces/settings";

export interface Addresses {
  localUrl: string;
  publicUrl: string;
}

const logStray = (error: unknown) => logFailure("background work", error);

/** Brings the whole server up. It stays up until the lifetime ends. */
export async function serve(lifetime: Lifetime, settings: Settings, { dev = false } = {}): Promise<Addresses> {
  if (!dev) requireBuiltPages();

  const site = { dev, publicUrl: settings.publicUrl };

  // The port is taken first, so that a clash is reported before anything is created.
  let handlers: Handlers | undefined;
  const listener = await listen(
    settings.host,
    settings.port,
    router(site, () => handlers),
  );
  lifetime.defer(listener.close);

  const publicUrl = settings.publicUrl ?? listener.url;
  await openInstall(lifetime, settings, { publicUrl });
  lifetime.defer(startWatchingDatabase());
  // graphile-worker does not await the write that ends a job, and its failure in an outage must not end the process.
  process.on("unhandledRejection", logStray);
  lifetime.defer(() => process.off("unhandledRejection", logStray));
  const metrics = serveMetrics(settings.metricsToken, listener.server);
  const protocol = protocolOf(process.env);
  // The SDK is loaded only where it is used.
  if (protocol) lifetime.defer((await import("./traces/export")).startExporting(protocol));
  // With these three set there is nothing to keep, and the server runs on a read-only disk.
  if (!(settings.databaseUrl && settings.secret && settings.publicUrl))
    writeNote(settings.dataFolder, "address", publicUrl);

  // The background work begins first, since deadlines need not wait for the pages to load.
  lifetime.defer(startSealing());
  await startBackgroundWork(lifetime);
  lifetime.defer(startSweeping());
  lifetime.defer(startFinishingStops());
  lifetime.defer(startPurging(settings.retention));

  const pages = await startPages(lifetime, listener, site);
  // In development Next serves the API too, and reloads it. Next needs the real Request and Response classes.
  const serveApi = dev ? pages : getRequestListener(api.fetch, { overrideGlobalObjects: false });

  // These end in reverse: new requests are refused, waiting ones are released, and the rest get time to finish.
  lifetime.defer(listener.close);
  lifetime.defer(startWatchingHolds());
  lifetime.defer(await startWaking());
  lifetime.defer(startWakingReaders());
  lifetime.defer(() => {
    handlers = undefined;
  });
  handlers = { pages, api: serveApi, metrics };
  return { localUrl: listener.url, publicUrl };
}
