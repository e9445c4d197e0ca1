import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const LOGIN_PAGE = `<!doctype html><title>Sample provider</title><link rel="icon" href="data:,">
<form method="post"><label>Login <input name="login"></label><button>Log in</button></form>`;

/** A real OpenID provider on loopback, for one client. `people` holds each subject's claims. It starts out down. */
export async function startOidcServer(redirectUri) {
  const state = { up: false, people: {} };
  const server = createServer((request, response) => {
    if (!state.up) response.writeHead(503).end();
    else if (request.url.endsWith("/getMemberObjects")) void listGroups(request, response);
    else if (request.url.startsWith("/interaction/")) void logIn(request, response);
    else answer(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  // Another site than 127.0.0.1, so that cookies are held to the rules that they meet in real use.
  const issuer = `http://localhost:${server.address().port}`;
  const client = { client_id: "holdshort", client_secret: "sample client secret", redirect_uris: [redirectUri] };
  const provider = new Provider(issuer, {
    clients: [client],
    claims: { email: ["email", "email_verified", "xms_edov"], profile: ["name", "groups"] },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...state.people[sub] }) }),
    jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
    cookies: { keys: ["sample cookie key"] },
    // Its own pages load a font from the internet.
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
  });
  const answer = provider.callback();

  /** As Microsoft Graph answers for a person whose groups are too many for a token. */
  async function listGroups(request, response) {
    const token = await provider.AccessToken.find(request.headers.authorization.replace("Bearer ", ""));
    response.writeHead(token ? 200 : 401).end(JSON.stringify({ value: state.people[token?.accountId]?.allGroups }));
  }

  /** An empty login cancels. */
  async function logIn(request, response) {
    if (request.method === "GET") return response.writeHead(200, { "content-type": "text/html" }).end(LOGIN_PAGE);
    const accountId = new URLSearchParams(await text(request)).get("login");
    if (!accountId) return provider.interactionFinished(request, response, { error: "access_denied" });
    const grant = new provider.Grant({ accountId, clientId: client.client_id });
    grant.addOIDCScope("openid email profile");
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }

  return Object.assign(state, {
    settings: {
      HOLDSHORT_OIDC_ISSUER: issuer,
      HOLDSHORT_OIDC_CLIENT_ID: client.client_id,
      HOLDSHORT_OIDC_CLIENT_SECRET: client.client_secret,
    },
    close: () => server.close().closeAllConnections(),
  });
}
