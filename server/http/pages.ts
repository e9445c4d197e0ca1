import { existsSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import { PACKAGE_ROOT } from "@/bin/package-root";
import { Failure } from "@/server/process/failure";
import type { Lifetime } from "@/server/process/lifetime";
import type { Listener } from "./listen";
import type { Site } from "./security-headers";

export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/**
 * Next refuses a server action whose Origin is not the forwarded host, and a proxy may rewrite Host and forward
 * nothing. So the public address stands in for those headers, except on a request from a page opened directly.
 */
function forwardAs(publicUrl: URL, { headers }: IncomingMessage): void {
  const direct = `http://${headers.host}`;
  const { host, protocol, port } = headers.origin === direct && URL.canParse(direct) ? new URL(direct) : publicUrl;
  headers["x-forwarded-host"] = host;
  headers["x-forwarded-proto"] = protocol.slice(0, -1);
  headers["x-forwarded-port"] = port || (protocol === "https:" ? "443" : "80");
}

export const pagesAreBuilt = (): boolean => existsSync(join(PACKAGE_ROOT, ".next/BUILD_ID"));

export function requireBuiltPages(): void {
  if (!pagesAreBuilt())
    throw new Failure("The pages are not built yet. Run `npm run build` in Holdshort's folder, or `npm start`.");
}

/** Starts Next inside this process. */
export async function startPages(lifetime: Lifetime, listener: Listener, { dev, publicUrl }: Site): Promise<Handler> {
  Object.assign(process.env, {
    NODE_ENV: dev ? "development" : "production",
    NEXT_TELEMETRY_DISABLED: "1",
    // Where Next fetches the page that an action redirects to. The public address may not be reachable from here.
    __NEXT_PRIVATE_ORIGIN: listener.url,
  });
  // Without a public address, sign-in follows the one in the browser, be it localhost or 127.0.0.1.
  delete process.env.NEXTAUTH_URL;
  if (publicUrl) process.env.AUTH_URL = publicUrl;
  else delete process.env.AUTH_URL;

  const { default: next } = await import("next");
  const { hostname } = new URL(listener.url);
  const app = next({ dev, dir: PACKAGE_ROOT, hostname, port: listener.port, httpServer: listener.server });
  await app.prepare();
  lifetime.defer(() => app.close());

  const handle = app.getRequestHandler();
  const address = publicUrl && new URL(publicUrl);
  return (request, response) => {
    if (address) forwardAs(address, request);
    return handle(request, response);
  };
}
