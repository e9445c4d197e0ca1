// Also covers `next` run by hand, which loads this file before it reports anything.
process.env.NEXT_TELEMETRY_DISABLED = "1";

/** @type {import("next").NextConfig} */
export default {
  poweredByHeader: false,
  // Otherwise development writes files of Next's own into the project.
  agentRules: false,
  allowedDevOrigins: ["127.0.0.1"],
  turbopack: {
    // Otherwise a lock file in a folder above is taken for the project's root.
    root: import.meta.dirname,
    // The pages log through the launcher's logger and never make one. The real pino cannot be bundled.
    resolveAlias: { pino: "pino/browser.js" },
  },
  // Next would reach these through links in .next/node_modules, which `npm pack` drops.
  transpilePackages: ["pg", "pino"],
  // A browser asks for this if it has not yet met the link to the icon, which may come late in a streamed page.
  rewrites: () => [{ source: "/favicon.ico", destination: "/icon.svg" }],
  redirects: () => [{ source: "/settings", destination: "/settings/users", permanent: false }],
  // The optimizer writes into the install folder, which may be read-only.
  images: { unoptimized: true },
  // `npm test` checks types once, outside the build.
  typescript: { ignoreBuildErrors: true },
  // A file that ends in .dev.ts is a route in development only.
  pageExtensions: process.env.NODE_ENV === "production" ? ["tsx", "ts"] : ["tsx", "ts", "dev.ts"],
  experimental: {
    // A pasted payload may be 8 MiB, and so may edited arguments.
    serverActions: { bodySizeLimit: "20mb" },
    // Loading every page would hold up the agents that return after a restart. Each is loaded when it is first opened.
    preloadEntriesOnStart: false,
  },
};
