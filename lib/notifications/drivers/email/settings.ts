import { X509Certificate } from "node:crypto";
import { z } from "zod";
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
    certificate: z.string().max(20_000).refine(isCertificate, "Must be a certificate in PEM form").optional(),
  })
  .refine(({ username, password }) => !username || password, {
    path: ["password"],
    error: "Enter the password, or leave the user name blank",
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
    hint: "Leave it blank to send without a login.",
    input: "text",
    optional: true,
  },
  { name: "password", label: "Password", input: "text", optional: true, secret: "entered" },
  {
    name: "certificate",
    label: "Trusted certificate",
    hint: "In PEM form. Only for a server whose certificate is self-signed, or from your own authority.",
    input: "textarea",
    optional: true,
    destination: true,
  },
];
