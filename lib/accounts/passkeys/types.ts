import type {
  PublicKeyCredentialCreationOptionsJSON,
  PublicKeyCredentialRequestOptionsJSON,
} from "@simplewebauthn/server";

export const MAX_PASSKEYS = 20;

export interface Passkey {
  id: string;
  name: string;
  created_at: string;
  last_used_at: string | null;
}

/** What a browser needs to ask for a passkey. It can do so only while it is at `origin`. */
export interface PasskeyRequest {
  origin: string;
  options: PublicKeyCredentialRequestOptionsJSON;
}

/** What a browser needs to make a passkey. `vouch` is there if the user has one already, which must agree to the new one. */
export interface PasskeyCreation {
  origin: string;
  options: PublicKeyCredentialCreationOptionsJSON;
  vouch: PasskeyRequest | null;
}
