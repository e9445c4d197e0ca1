import type { SsoRefusal } from "@/db/types";

export type { SsoRefusal };

/** Each refusal, as the person is told it. */
export const SSO_REFUSALS: Record<SsoRefusal, { title: string; advice: string }> = {
  no_group: {
    title: "You have no access to Holdshort",
    advice: "You signed in, but you are in no group that has a role here. Ask an admin to add you to one.",
  },
  groups_withheld: {
    title: "The provider did not send your groups",
    advice:
      "You are in too many for it to list, and they could not be fetched. Try again, or ask an admin to look at the server’s log.",
  },
  disabled: { title: "This account is disabled", advice: "An admin can enable it." },
  no_email: {
    title: "Your email address is missing",
    advice: "The provider sent no address that Holdshort can use. Ask an admin to check your profile and the scopes.",
  },
  unverified_email: {
    title: "Your email address is not verified",
    advice: "Verify it with the provider, then sign in again.",
  },
  email_taken: {
    title: "Your email address belongs to another identity",
    advice: "The account with this address is linked to someone else at the provider. An admin can unlink it.",
  },
  provider_error: {
    title: "The sign-in did not finish",
    advice: "It was cancelled, took too long, or failed. Try again. If this goes on, the server's log has the cause.",
  },
};

export const isSsoRefusal = (text: unknown): text is SsoRefusal =>
  typeof text === "string" && Object.hasOwn(SSO_REFUSALS, text);
