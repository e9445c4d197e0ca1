import type { PasskeyCreation, PasskeyRequest } from "@/lib/accounts/passkeys/types";
import type { ActionResult } from "@/web/action";

const failure = (message: string): ActionResult<never> => ({
  ok: false,
  code: "passkey_required",
  message,
  errors: [],
});

const REASONS: Record<string, string> = {
  NotAllowedError: "The passkey was not used: the request was closed or timed out, or this device has none that fits.",
  InvalidStateError: "This device already has a passkey for your account. Use another device, or a security key.",
};

/** The library loads only when a passkey is asked for, since the queue's page can do without it. */
async function withDevice<Answer>(
  origin: string,
  ask: (library: typeof import("@simplewebauthn/browser")) => Promise<Answer>,
): Promise<ActionResult<Answer>> {
  if (location.origin !== origin) return failure(`Passkeys work only at ${origin}. Open Holdshort there.`);
  try {
    return { ok: true, value: await ask(await import("@simplewebauthn/browser")) };
  } catch (error) {
    const { name, message } = error as Error;
    return failure(REASONS[name] ?? `This browser could not use a passkey: ${message}`);
  }
}

/** Has the device sign what the server asked for, and gives its answer to `finish`. */
export async function signWithPasskey<Value>(
  asked: ActionResult<PasskeyRequest>,
  finish: (signed: unknown) => Promise<ActionResult<Value>>,
): Promise<ActionResult<Value>> {
  if (!asked.ok) return asked;
  const { origin, options } = asked.value;
  const signed = await withDevice(origin, ({ startAuthentication }) => startAuthentication({ optionsJSON: options }));
  return signed.ok ? finish(signed.value) : signed;
}

/** Has the device make a passkey, after one that the user already has, if any, has vouched for it. */
export async function makePasskey<Value>(
  asked: ActionResult<PasskeyCreation>,
  finish: (answers: { created: unknown; vouched?: unknown }) => Promise<ActionResult<Value>>,
): Promise<ActionResult<Value>> {
  if (!asked.ok) return asked;
  const { origin, options, vouch } = asked.value;
  async function create(vouched?: unknown) {
    const created = await withDevice(origin, ({ startRegistration }) => startRegistration({ optionsJSON: options }));
    return created.ok ? finish({ created: created.value, vouched }) : created;
  }
  return vouch ? signWithPasskey({ ok: true, value: vouch }, create) : create();
}
