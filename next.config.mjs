/** @type {import("next").NextConfig} */
export default {
  poweredByHeader: false,
  // `npm test` checks types once, outside the build.
  typescript: { ignoreBuildErrors: true },
  // A pasted payload may be 8 MiB, and so may edited arguments.
  experimental: { serverActions: { bodySizeLimit: "20mb" }, authInterrupts: true },
};
