import type { LookupAddress, LookupOptions } from "node:dns";
import { lookup } from "node:dns/promises";
import { BlockList, isIP, isIPv6 } from "node:net";

const METADATA_NAMES = new Set([
  "metadata",
  "metadata.goog",
  "metadata.google.internal",
  "metadata.tencentyun.com",
  "instance-data",
  "instance-data.ec2.internal",
]);

/** Link-local, then the metadata services of Alibaba, Azure and Oracle, which lie outside it. */
const IPV4_RANGES = [
  ["169.254.0.0", 16],
  ["100.100.100.200", 32],
  ["168.63.129.16", 32],
  ["192.0.0.192", 32],
] as const;

/** Link-local, then the metadata services of AWS, Google, Oracle and Akamai. */
const IPV6_RANGES = [
  ["fe80::", 10],
  ["fd00:ec2::", 32],
  ["fd20:ce::254", 128],
  ["fd00:c1::a9fe:a9fe", 128],
  ["fd00:a9fe:a9fe::1", 128],
] as const;

/** The prefixes under which IPv6 carries an IPv4 address: mapped, compatible, translated and NAT64. */
const CARRIERS = ["::ffff:", "::", "::ffff:0:", "64:ff9b::", "64:ff9b:1::"];

const refused = new BlockList();
for (const [address, bits] of IPV6_RANGES) refused.addSubnet(address, bits, "ipv6");
for (const [address, bits] of IPV4_RANGES) {
  refused.addSubnet(address, bits, "ipv4");
  for (const prefix of CARRIERS) refused.addSubnet(prefix + address, 96 + bits, "ipv6");
  const hex = Buffer.from(address.split(".").map(Number)).toString("hex");
  refused.addSubnet(`2002:${hex.slice(0, 4)}:${hex.slice(4)}::`, 16 + bits, "ipv6");
}

/** One spelling for each host: the URL parser reads octal, hexadecimal, short and full-width forms. */
function canonical(host: string): string | null {
  const bare = host.replace(/^\[(.*)\]$/, "$1");
  const [unzoned = ""] = bare.split("%");
  if (!isIPv6(unzoned) && /[\s/\\?#@:]/.test(bare)) return null;
  const url = URL.parse(`http://${isIPv6(unzoned) ? `[${unzoned}]` : bare}`);
  return url?.hostname.replace(/^\[|\]$|\.$/g, "") ?? null;
}

/** Why nothing may be sent to this name or address, or null. Loopback and private addresses are allowed. */
export function hostFault(host: string): string | null {
  const name = canonical(host);
  if (!name) return "Not a host name or an IP address";
  const family = isIP(name);
  const isRefused = family ? refused.check(name, family === 6 ? "ipv6" : "ipv4") : METADATA_NAMES.has(name);
  return isRefused ? "Link-local and cloud metadata addresses are refused" : null;
}

export function urlFault(text: string): string | null {
  const url = URL.parse(text);
  if (url?.protocol !== "http:" && url?.protocol !== "https:") return "Must start with https:// or http://";
  if (url.username || url.password) return "Must not hold a user name or password";
  return hostFault(url.hostname);
}

/** One refused address among a name's answers refuses the name. */
export const answersFault = (answers: LookupAddress[]): string | null =>
  answers.map(({ address }) => hostFault(address)).find(Boolean) ?? null;

export const REFUSED_ADDRESS = "EADDRREFUSED";

/** Connect to what this returns, and not to the name, which could answer differently a second time. */
export async function resolveHost(host: string, options: LookupOptions = {}): Promise<LookupAddress[]> {
  const refuse = (fault: string | null) => {
    if (fault) throw Object.assign(new Error(`${fault}.`), { code: REFUSED_ADDRESS });
  };
  refuse(hostFault(host));
  const answers = await lookup(canonical(host) ?? host, { ...options, all: true });
  refuse(answersFault(answers));
  return answers;
}
