import { processState, runtime } from "@/lib/base/runtime";

/** What this process knows beside `runtime().secret`, which is the secret in force. */
export const otherInstallSecrets = () =>
  processState("other secrets", () => ({
    /** Those that were rotated out, oldest first. */
    earlier: [] as string[],
    /** `earlier` as the database had it. */
    stored: null as string | null,
    /** Those that the settings or the data folder hold now. One of them may come into force at any moment. */
    offered: (): string[] => [],
  }));

/** The secret that the install began with. What is derived from it stays the same through every rotation. */
export const firstInstallSecret = (): string => otherInstallSecrets().earlier[0] ?? runtime().secret;

/** The likeliest first. */
export function* knownSecrets(): Generator<string> {
  const { earlier, offered } = otherInstallSecrets();
  yield runtime().secret;
  yield* earlier.toReversed();
  yield* offered();
}
