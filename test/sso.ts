/** Sample settings for single sign-on. Nothing answers at the issuer's address. */
export const SSO_SETTINGS = {
  HOLDSHORT_URL: "http://127.0.0.1:3000",
  HOLDSHORT_OIDC_ISSUER: "https://login.example.com",
  HOLDSHORT_OIDC_CLIENT_ID: "holdshort",
  HOLDSHORT_OIDC_CLIENT_SECRET: "sample client secret",
  HOLDSHORT_OIDC_GROUPS: JSON.stringify({
    admins: { role: "admin" },
    audit: { role: "auditor" },
    staff: { role: "operator" },
    accounting: { queues: ["Finance", "default"] },
  }),
};
