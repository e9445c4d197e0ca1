import { issueSetupLink } from "@/lib/accounts/setup";
import { printBanner } from "@/server/process/banner";
import { untilAborted, withLifetime } from "@/server/process/lifetime";
import { type AddressFlags, loadSettings } from "@/server/process/settings";
import { serve } from "../serve";

export function start({ dev, ...flags }: AddressFlags & { dev?: boolean }): Promise<void> {
  const settings = loadSettings(flags);
  return withLifetime(async (lifetime) => {
    const { localUrl, publicUrl } = await serve(lifetime, settings, { dev });
    const setupLink = await issueSetupLink();
    printBanner(`Holdshort is ready at ${publicUrl}`, [
      ...(localUrl === publicUrl ? [] : [`Listening on  ${localUrl}`]),
      `Database      ${settings.databaseUrl ? "DATABASE_URL" : `embedded, in ${settings.dataFolder}`}`,
      ...(setupLink ? ["", "Open this link to create the admin. It works once:", setupLink] : []),
    ]);
    await untilAborted(lifetime.stopping);
  });
}
