import { createHash, generateKeyPairSync, randomBytes, sign } from "node:crypto";
import { isoCBOR } from "@simplewebauthn/server/helpers";

const sha256 = (bytes) => createHash("sha256").update(bytes).digest();
const base64url = (bytes) => Buffer.from(bytes).toString("base64url");
const [PRESENT, VERIFIED, HAS_KEY] = [0x01, 0x04, 0x40];

/** One passkey in software, which answers as WebAuthn says. Its counter stays at zero, like that of a synced one. */
export function newAuthenticator() {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const rawId = randomBytes(16);
  const credential = { id: base64url(rawId), rawId: base64url(rawId), type: "public-key", clientExtensionResults: {} };
  const clientData = (type, { challenge }, origin) => Buffer.from(JSON.stringify({ type, challenge, origin }));
  const authData = (site, flags, ...rest) => Buffer.concat([sha256(site), Buffer.from([flags, 0, 0, 0, 0]), ...rest]);
  return {
    create({ options, origin }) {
      const [x, y] = ["x", "y"].map((name) => Buffer.from(publicKey.export({ format: "jwk" })[name], "base64url"));
      const key = isoCBOR.encode(
        new Map([
          [1, 2],
          [3, -7],
          [-1, 1],
          [-2, x],
          [-3, y],
        ]),
      );
      const data = authData(
        options.rp.id,
        PRESENT | VERIFIED | HAS_KEY,
        Buffer.alloc(16),
        Buffer.from([0, 16]),
        rawId,
        key,
      );
      const attestation = isoCBOR.encode(
        new Map([
          ["fmt", "none"],
          ["attStmt", new Map()],
          ["authData", data],
        ]),
      );
      const clientDataJSON = base64url(clientData("webauthn.create", options, origin));
      return { ...credential, response: { clientDataJSON, attestationObject: base64url(attestation) } };
    },
    sign({ options, origin }, { verified = true } = {}) {
      const client = clientData("webauthn.get", options, origin);
      const data = authData(options.rpId, verified ? PRESENT | VERIFIED : PRESENT);
      const signature = base64url(sign("sha256", Buffer.concat([data, sha256(client)]), privateKey));
      return {
        ...credential,
        response: { clientDataJSON: base64url(client), authenticatorData: base64url(data), signature },
      };
    },
  };
}
