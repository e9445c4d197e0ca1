// These functions only read text. Nothing here looks a name up or opens a connection.
import { expect, test } from "vitest";
import { answersFault, hostFault, urlFault } from "./address";

test.each([
  "169.254.169.254",
  "169.254.0.1.",
  "2852039166",
  "0xa9fea9fe",
  "0251.0376.0251.0376",
  "169.254.43518",
  "１６９.２５４.１６９.２５４",
  "%31%36%39.254.169.254",
  "fe80::1",
  "[FE80::1]",
  "fe80::1%eth0",
  "febf::1",
  "::ffff:169.254.169.254",
  "[0:0:0:0:0:ffff:a9fe:a9fe]",
  "::169.254.169.254",
  "::ffff:0:a9fe:a9fe",
  "64:ff9b::a9fe:a9fe",
  "2002:a9fe:a9fe::1",
  "fd00:ec2::254",
  "100.100.100.200",
  "::ffff:100.100.100.200",
  "168.63.129.16",
  "Metadata.Google.Internal.",
])("%s is refused", (host) => expect(hostFault(host)).toMatch(/refused/));

test.each([
  "127.0.0.1",
  "localhost",
  "::1",
  "[::1]",
  "10.0.0.8",
  "::ffff:10.0.0.8",
  "fd12::1",
  "169.253.255.255",
  "169.255.0.0",
  "mail.example.com",
])("%s is allowed", (host) => expect(hostFault(host)).toBeNull());

test.each(["", "a b", "example.com:25", "example.com/x", "a@example.com", "1.2.3.4.5"])("%j is no host", (host) =>
  expect(hostFault(host)).toMatch(/Not a host/),
);

test.each([
  ["https://example.com/hook?key=1", null],
  ["http://[::1]:8080/", null],
  ["http://0xA9FEA9FE/", /refused/],
  ["http://[::ffff:169.254.169.254]/", /refused/],
  ["https://user:word@example.com/", /password/],
  ["file:///etc/hosts", /https/],
  ["example.com", /https/],
])("the URL %s", (url, fault) => expect(urlFault(url)).toEqual(fault && expect.stringMatching(fault)));

test("one refused answer refuses a name", () => {
  const sound = { address: "10.0.0.8", family: 4 };
  expect(answersFault([sound])).toBeNull();
  expect(answersFault([sound, { address: "fe80::1", family: 6 }])).toMatch(/refused/);
});
