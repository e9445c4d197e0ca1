import { spawn } from "node:child_process";
import { once } from "node:events";
import { onLines } from "./lines.js";
import { keyedDigest, type OpenLink } from "./link.js";

/** A server that the proxy starts. */
export const stdioLink =
  (program: string, args: string[], name: string | undefined): OpenLink =>
  (receive) => {
    // With the key, the server could post and resume reviews of its own. The headers are another server's.
    const { HOLDSHORT_API_KEY, HOLDSHORT_MCP_HEADERS, ...env } = process.env;
    const child = spawn(program, args, { env, stdio: ["pipe", "pipe", "inherit"] });
    // A server that has ended is noticed through `ended`.
    child.stdin.on("error", () => {});
    onLines(child.stdout, receive);
    return {
      // Staging and production often differ only in their environment. A name takes its place, and outlasts changes to it.
      scope: [name || keyedDigest(Object.entries(env).sort()), process.cwd(), program, ...args],
      label: name,
      announcesChanges: true,
      send: (line) => void child.stdin.write(`${line}\n`),
      hide: (text) => text,
      stop(signal) {
        child.stdin.end();
        if (signal) child.kill(signal);
        else setTimeout(() => child.kill("SIGTERM"), 2000).unref();
      },
      ended: once(child, "close").then(([code]) => (code as number | null) ?? 0),
    };
  };
