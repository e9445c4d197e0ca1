import { expect, test } from "vitest";
import { readSsoSettings } from "@/lib/accounts/sso/settings";
import { withRuntime } from "@/test/database";
import { SSO_SETTINGS } from "@/test/sso";
import { checkInstall } from "./install";

withRuntime({ sso: readSsoSettings({ ...SSO_SETTINGS, HOLDSHORT_PASSWORDS: "false" }) });

test("it finds that there is no admin with passwords off too, and names the way in", async () => {
  const { value } = await checkInstall(false).next();
  expect(value).toMatchObject({ check: "admin", status: "warning", fix: expect.stringContaining("admin group") });
});
