import { isIP } from "node:net";
import { isOnLoopback } from "@/lib/base/loopback";
import { runtime } from "@/lib/base/runtime";

export const NO_PASSKEYS_HERE = "Passkeys need HOLDSHORT_URL to be an https address with a host name, or on localhost";

/** The site that passkeys are made for. Browsers take no IP address, so an install on loopback uses `localhost`. */
export function relyingParty(): { id: string; origin: string } | null {
  const url = new URL(runtime().publicUrl);
  if (isOnLoopback(url)) url.hostname = "localhost";
  const isSecure = url.protocol === "https:" || /(^|\.)localhost$/.test(url.hostname);
  return isSecure && !isIP(url.hostname.replace(/^\[|\]$/g, "")) ? { id: url.hostname, origin: url.origin } : null;
}
