import { expect, test } from "vitest";
import { listen } from "./listen";
import { secure } from "./security-headers";

async function ask(site, headers = {}) {
  const listener = await listen("127.0.0.1", 0, (request, response) => {
    secure({ dev: false, ...site }, request, response);
    response.end(JSON.stringify(request.headers));
  });
  const reply = await fetch(listener.url, { headers });
  const passedOn = await reply.json();
  await listener.close();
  return { sent: Object.fromEntries(reply.headers), passedOn };
}

test("each request gets a nonce of its own, which the caller cannot choose", async () => {
  const first = await ask({}, { "x-nonce": "mine", "content-security-policy": "script-src 'nonce-mine'" });
  const policy = first.sent["content-security-policy"];
  expect(policy).toContain(`script-src 'self' 'nonce-${first.passedOn["x-nonce"]}';`);
  expect(policy).not.toContain("nonce-mine");
  expect(first.passedOn["content-security-policy"]).toBe(policy);
  expect((await ask({})).sent["content-security-policy"]).not.toBe(policy);
});

test.each([
  [undefined, undefined],
  ["http://holdshort.example.com", undefined],
  ["https://holdshort.example.com", "max-age=31536000"],
])("with the public address %s, strict transport security is %s", async (publicUrl, expected) => {
  expect((await ask({ publicUrl })).sent["strict-transport-security"]).toBe(expected);
});
