import { expect, test } from "vitest";
import { SSO_SETTINGS } from "@/test/sso";
import { readSsoSettings } from "./settings";

test("with nothing set there is no provider, and passwords cannot be turned off", () => {
  expect(readSsoSettings({ HOLDSHORT_OIDC_ISSUER: "" })).toBeUndefined();
  expect(() => readSsoSettings({ HOLDSHORT_PASSWORDS: "false" })).toThrow(/^HOLDSHORT_PASSWORDS must be true unless/);
});

test.each([
  ["HOLDSHORT_OIDC_ISSUER", ""],
  ["HOLDSHORT_OIDC_ISSUER", "login.example.com"],
  ["HOLDSHORT_OIDC_ISSUER", "http://login.example.com"],
  ["HOLDSHORT_OIDC_CLIENT_ID", ""],
  ["HOLDSHORT_OIDC_CLIENT_SECRET", " "],
  ["HOLDSHORT_OIDC_GROUPS", "admins=admin"],
  ["HOLDSHORT_OIDC_GROUPS", '{"admins":{"role":"root"}}'],
  ["HOLDSHORT_OIDC_GROUPS", '{"admins":{"role":"admin","queue":"finance"}}'],
  ["HOLDSHORT_OIDC_GROUPS", '{"staff":{"role":"operator"}}'],
  ["HOLDSHORT_OIDC_SCOPES", "email profile"],
  ["HOLDSHORT_OIDC_SIGN_IN_HOURS", "0"],
  ["HOLDSHORT_PASSWORDS", "never"],
  ["HOLDSHORT_URL", ""],
])("%s=%s is refused by name", (name, value) => {
  expect(() => readSsoSettings({ ...SSO_SETTINGS, HOLDSHORT_PASSWORDS: "false", [name]: value })).toThrow(
    new RegExp(`^${name} must be`),
  );
});
