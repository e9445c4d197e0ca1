import { Webhook } from "standardwebhooks";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { channels, install } from "@/db/schema";
import { exportChain } from "@/lib/audit/chain/export";
import { signHead } from "@/lib/audit/chain/heads";
import { exportHead } from "@/lib/audit/chain/kept-heads";
import { signerOf, signHandover } from "@/lib/audit/chain/keys";
import { seal, startSealing } from "@/lib/audit/chain/seal";
import { storeHeads } from "@/lib/audit/chain/stored-heads";
import { verifyChain } from "@/lib/audit/chain/verify";
import { verifyFile } from "@/lib/audit/chain/verify-file";
import { claimDatabase, fingerprintOf, followInstallSecret } from "@/lib/base/keyring/claim-database";
import { decrypt } from "@/lib/base/keyring/encrypt";
import { otherInstallSecrets } from "@/lib/base/keyring/install-secrets";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { startDelivering } from "@/lib/notifications/delivery/workers";
import { withApi } from "@/test/api";
import { ok } from "@/test/client";
import { newChannel, startReceiver } from "@/test/notifications";
import { checkpoint } from "@/test/payloads";
import { rotateInstallSecret } from "./rotate-install-secret";

const t = withApi();
beforeAll(() => claimDatabase());

async function rotateTo(secret) {
  otherInstallSecrets().offered = () => [secret];
  await rotateInstallSecret(COMMAND_LINE, secret);
  await seal();
}

/** Leaves the process with nothing but the secret in force. */
const forgetOthers = () => Object.assign(otherInstallSecrets(), { earlier: [], stored: null, offered: () => [] });

async function verifyOffline(secret) {
  let text = "";
  for await (const piece of await exportChain(COMMAND_LINE)) text += piece;
  return verifyFile(text.split("\n"), signerOf(secret).publicKey);
}

test("after two rotations, the newest secret alone serves old tokens, channels, retries and the chain", async () => {
  // For this test alone: a sealer would replace the heads that the next one forges.
  for (const stop of [startSealing(), startDelivering()]) onTestFinished(stop);
  const first = runtime().secret;
  const receiver = await startReceiver();
  const hook = await newChannel("webhook", { url: receiver.url }, { agent: t.agent.name });
  receiver.script({ status: 503, headers: { "retry-after": "3600" } });
  const review = await t.agent.create(checkpoint());
  await hook.logOnce(([delivery]) => delivery?.state === "retrying");
  await runtime().db.$client`
    insert into audit (action, actor_type, actor_name, data)
    select 'task.ended', 'system', 'sample', '{}' from generate_series(1, 1000)`;
  await seal();
  const kept = await exportHead(COMMAND_LINE);

  await rotateTo("second");
  await rotateTo("third");
  forgetOthers();
  const [channel] = await runtime().db.select().from(channels);
  expect(decrypt(channel.secrets, channel.id)).toContain(hook.generated.secret);
  await followInstallSecret();

  ok(await t.operator.decide(review, "approve"));
  expect(ok(await t.agent.resume(review))).toMatchObject({ action: "run" });
  expect((await hook.settle()).map(({ state }) => state)).toEqual(["delivered", "delivered", "delivered"]);
  const [refused, retried] = receiver.requests;
  expect(new Webhook(hook.generated.secret).verify(retried.body, retried.headers)).toEqual(JSON.parse(refused.body));

  await seal();
  expect(await verifyChain(COMMAND_LINE, [kept])).toMatchObject({ ok: true });
  for (const secret of [first, "second", "third"]) expect(await verifyOffline(secret)).toMatchObject({ ok: true });
  await expect(rotateTo("second")).rejects.toThrow("cannot be used again");
});

test("an old secret can neither end the chain, nor vouch for a new key, nor come back into force", async () => {
  const leaked = runtime().secret;
  await rotateTo("fourth");
  const { db } = runtime();
  const head = await exportHead(COMMAND_LINE);
  const [{ handovers }] = await db.select().from(install);
  const forged = signHandover(signerOf(leaked), signerOf("a stranger's"));
  await db.update(install).set({ handovers: [...handovers, forged] });

  for (const secret of [leaked, "a stranger's"]) {
    await db.transaction((tx) => storeHeads(tx, [signHead(signerOf(secret), head)]));
    expect((await verifyChain(COMMAND_LINE)).faults).toMatchObject([{ kind: "unsigned" }]);
    expect(await verifyOffline("fourth")).toMatchObject({ ok: false });
  }

  otherInstallSecrets().offered = () => [leaked];
  await db.update(install).set({ secretFingerprint: fingerprintOf(leaked) });
  await expect(followInstallSecret()).rejects.toThrow("another secret");
});
