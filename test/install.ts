import { onTestFinished } from "vitest";
import { createInstall } from "./server";

/** An install that lasts for the calling test. */
export async function newInstall(options) {
  const install = await createInstall(options);
  onTestFinished(install.remove);
  return install;
}
