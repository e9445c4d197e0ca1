import { expect, onTestFinished, test } from "vitest";
import { runNode, standIn } from "../holdshort";
import { COMMAND } from "./connect";
import { serveHttp, TOKEN } from "./http-server";

const KEY = "hs_agent_for_holdshort_only";
const SECRET = "wrong-secret-77aa";

/** Starts the proxy, sends it a handshake, and gives all that it wrote. */
async function greet(args, env) {
  const holdshort = { HOLDSHORT_URL: await standIn(), HOLDSHORT_API_KEY: KEY };
  const { child, ended } = runNode([COMMAND, "mcp", ...args], { ...holdshort, ...env });
  child.stdin.on("error", () => {}).end('{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}\n');
  const result = await ended;
  for (const secret of [SECRET, TOKEN, KEY]) expect(JSON.stringify(result)).not.toContain(secret);
  return result;
}

async function expectError(url, pattern) {
  const { stdout, stderr } = await greet(["--url", url, "--header", `Authorization: Bearer ${SECRET}`], {
    HOLDSHORT_MCP_HEADERS: `Authorization: Bearer ${TOKEN}`,
  });
  expect(JSON.parse(stdout)).toMatchObject({ id: 1, error: { message: expect.stringMatching(pattern) } });
  expect(stderr).toMatch(pattern);
}

test("a wrong credential, a wrong URL and a dead server each get their own error, which holds no secret", async () => {
  const remote = await serveHttp(() => {});
  onTestFinished(remote.close);
  const answering = (status, headers, body) => standIn((_, response) => response.writeHead(status, headers).end(body));
  const quoting = JSON.stringify({ error: { message: `No plan for ${SECRET}` } });
  await Promise.all([
    expectError(remote.url, /refused access \(HTTP 401\).*HOLDSHORT_MCP_HEADERS/),
    expectError(`${remote.url}/${SECRET}`, /HTTP 404.*Streamable HTTP endpoint/),
    expectError(await standIn(), /127\.0\.0\.1:\d+ could not be reached \(ECONNREFUSED\)/),
    expectError(await answering(200, { "content-type": "text/html" }, "<p>"), /did not answer as an MCP server/),
    expectError(await answering(200, { "content-type": "application/json" }, "{}"), /did not answer as an MCP server/),
    expectError(await answering(402, {}, quoting), /HTTP 402 \(No plan for \[hidden\]\)/),
    expectError(await answering(307, { location: `${remote.url}?moved` }), /HTTP 307.*redirects/),
  ]);
  expect(remote.requests.filter(({ url }) => url.endsWith("?moved"))).toEqual([]);
});

test("bad flags are refused at the start", async () => {
  const url = await standIn();
  const cases = [
    [["--url", "mcp.invalid/mcp"], /http or https URL/],
    [["--url", url.replace("//", `//me:${SECRET}@`)], /user name or password/],
    [["--url", url, "--", "node"], /not both/],
    [["--header", "A: b", "--", "node"], /needs --url/],
    [["--url", url, "--header", "Authorization:", SECRET], /in quotes/],
    [["--url", url], /HOLDSHORT_MCP_HEADERS must have the form/, { HOLDSHORT_MCP_HEADERS: `Bearer ${SECRET}` }],
    [["--url", url, "--header", `Authorization: Bearer ${KEY}`], /holds HOLDSHORT_API_KEY/],
  ];
  expect(await Promise.all(cases.map(([args, , env]) => greet(args, env)))).toEqual(
    cases.map(([, pattern]) => ({ code: 2, stdout: "", stderr: expect.stringMatching(pattern) })),
  );
});
