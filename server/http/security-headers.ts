import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";

export interface Site {
  dev: boolean;
  publicUrl?: string;
}

const UNUSED_FEATURES = ["camera", "display-capture", "geolocation", "microphone", "payment", "usb"];

const FIXED = Object.entries({
  "x-frame-options": "DENY",
  "x-content-type-options": "nosniff",
  "cross-origin-resource-policy": "same-origin",
  "permissions-policy": UNUSED_FEATURES.map((feature) => `${feature}=()`).join(", "),
});

/**
 * These addresses are credentials, and a proxy logs the referrer of each script and request of their pages. So only
 * the origin is sent. `no-referrer` would also blank the Origin that server actions check.
 */
const HOLDS_SECRET = /^\/+(setup|invitation|reset)\//i;

const contentPolicy = (nonce: string, dev: boolean) =>
  [
    "default-src 'self'",
    // In development React evaluates code to rebuild the server's stack traces.
    `script-src 'self' 'nonce-${nonce}'${dev ? " 'unsafe-eval'" : ""}`,
    // The editors and the dialogs write styles as they run.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "frame-src 'none'",
    "frame-ancestors 'none'",
    "base-uri 'none'",
    "form-action 'self'",
  ].join("; ");

/** A program's reply has nothing to load or run. */
const API_POLICY = "default-src 'none'; frame-ancestors 'none'";

/** Next reads the nonce from the request, so it is written there too, over whatever the caller sent. */
function securePage({ dev }: Site, request: IncomingMessage, response: ServerResponse): void {
  const nonce = randomBytes(18).toString("base64");
  const policy = contentPolicy(nonce, dev);
  request.headers["content-security-policy"] = policy;
  request.headers["x-nonce"] = nonce;
  response.setHeader("content-security-policy", policy);
}

export function secure(site: Site, request: IncomingMessage, response: ServerResponse): void {
  if (request.url?.startsWith("/api/v1/")) response.setHeader("content-security-policy", API_POLICY);
  else securePage(site, request, response);
  for (const [name, value] of FIXED) response.setHeader(name, value);
  response.setHeader("referrer-policy", HOLDS_SECRET.test(request.url ?? "") ? "strict-origin" : "same-origin");
  // Subdomains are left alone, since they may not be the install's to promise for.
  if (site.publicUrl?.startsWith("https:")) response.setHeader("strict-transport-security", "max-age=31536000");
}
