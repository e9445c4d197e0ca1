import { X509Certificate } from "node:crypto";
import { z } from "zod";
import { isTrustworthy } from "@/lib/accounts/sso/settings";
import { asTypedNumber } from "@/lib/base/json/typed-number";
import type { SettingField } from "@/lib/notifications/types";

const PORTS = { starttls: 587, tls: 465, none: 25 };
const NOT_A_PORT = "Must be a number from 1 to 65535";

function isCertificate(text: string): boolean {
  try {
    return Boolean(new X509Certificate(text));
  } catch {
    return false;
  }
}

const OAUTH_FIELDS = ["token_url", "client_id"] as const;
const NEEDED_FOR_OAUTH = [...OAUTH_FIELDS, "username", "client_secret"] as const;

/** The client's secret is sent there. */
const isPrivate = (address: string) => URL.canParse(address) && isTrustworthy(new URL(address));

export const smtpSettings = z
  .object({
    host: z.string("Enter the mail server's name").max(253),
    security: z.enum(["starttls", "tls", "none"], "Choose starttls, tls or none").default("starttls"),
    port: z.preprocess(asTypedNumber, z.int(NOT_A_PORT).min(1, NOT_A_PORT).max(65_535, NOT_A_PORT)).optional(),
    from: z
      .email({ pattern: z.regexes.html5Email, error: "Must be an address such as holdshort@example.com" })
      .max(254),
    username: z.string().max(320).optional(),
    password: z.string().max(2000).optional(),
    token_url: z.string().max(2000).refine(isPrivate, "Must start with https://").optional(),
    client_id: z.string().max(2000).optional(),
    client_secret: z.string().max(2000).optional(),
    scope: z.string().max(2000).optional(),
    refresh_token: z.string().max(8000).optional(),
    certificate: z.string().max(20_000).refine(isCertificate, "Must be a certificate in PEM form").optional(),
  })
  .superRefine((settings, context) => {
    const usesOAuth = OAUTH_FIELDS.some((name) => settings[name]);
    const needed = usesOAuth ? NEEDED_FOR_OAUTH : settings.username ? (["password"] as const) : [];
    const message = usesOAuth ? "OAuth2 needs this too" : "Enter the password, or leave the user name blank";
    for (const name of needed) if (!settings[name]) context.addIssue({ code: "custom", path: [name], message });
  });

export type SmtpSettings = z.infer<typeof smtpSettings>;

export const portOf = ({ port, security }: SmtpSettings): number => port ?? PORTS[security];

export const SMTP_FIELDS: SettingField[] = [
  { name: "host", label: "SMTP server", input: "host", placeholder: "smtp.example.com", destination: true },
  {
    name: "security",
    label: "Encryption",
    input: "select",
    initial: "starttls",
    choices: [
      { value: "starttls", label: "STARTTLS" },
      { value: "tls", label: "TLS" },
      { value: "none", label: "None, for a relay on a trusted network" },
    ],
    destination: true,
  },
  {
    name: "port",
    label: "Port",
    hint: "If blank: 587 for STARTTLS, 465 for TLS and 25 for none.",
    input: "number",
    optional: true,
    destination: true,
  },
  { name: "from", label: "From address", input: "text", placeholder: "holdshort@example.com" },
  {
    name: "username",
    label: "User name",
    hint: "Leave it blank to send without a login. With OAuth2, it is the mailbox.",
    input: "text",
    optional: true,
  },
  { name: "password", label: "Password", input: "text", optional: true, secret: "entered" },
  {
    name: "token_url",
    label: "OAuth2 token address",
    hint: "For Microsoft 365 or Gmail. With it, the next four fields take the place of the password.",
    input: "url",
    optional: true,
    destination: true,
  },
  { name: "client_id", label: "OAuth2 client ID", input: "text", optional: true },
  { name: "client_secret", label: "OAuth2 client secret", input: "text", optional: true, secret: "entered" },
  {
    name: "scope",
    label: "OAuth2 scope",
    hint: "For Microsoft 365: https://outlook.office365.com/.default",
    input: "text",
    optional: true,
  },
  {
    name: "refresh_token",
    label: "OAuth2 refresh token",
    hint: "Gmail needs one. Without it, the client signs in as itself.",
    input: "text",
    optional: true,
    secret: "entered",
  },
  {
    name: "certificate",
    label: "Trusted certificate",
    hint: "In PEM form. Only for a server whose certificate is self-signed, or from your own authority.",
    input: "textarea",
    optional: true,
    destination: true,
  },
];
