/** Where a remote server is, and what is sent with every request to it. */
export interface Endpoint {
  url: URL;
  headers: Headers;
  /** The text, less the headers' values. */
  hide(text: string): string;
}

/** A shorter value is no credential, and hiding it would garble ordinary text. */
const SHORTEST_SECRET = 8;

// No error here quotes what it was given, since hosts keep this command's errors in their logs.

function readUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "https:" && url?.protocol !== "http:")
    throw new Error("--url must be an http or https URL, such as https://mcp.example.com/mcp.");
  if (url.username || url.password)
    throw new Error("--url cannot hold a user name or password. Send an Authorization header instead.");
  return url;
}

function addHeaders(headers: Headers, lines: string[], source: string): void {
  for (const line of lines) {
    const [, name, value] = /^\s*([\w!#$%&'*+.^`|~-]+):\s*([!-~][\t -~]*?)\s*$/.exec(line) ?? [];
    if (!name || !value) throw new Error(`${source} must have the form "Name: value", in ASCII.`);
    headers.set(name, value);
  }
}

/** A flag replaces the header of the same name from the environment. */
export function readEndpoint(urlText: string, headerFlags: string[]): Endpoint {
  const { HOLDSHORT_API_KEY: key, HOLDSHORT_MCP_HEADERS: fromEnvironment = "" } = process.env;
  const url = readUrl(urlText);
  const headers = new Headers();
  const lines = fromEnvironment.split("\n").filter((line) => line.trim());
  addHeaders(headers, lines, "Each line of HOLDSHORT_MCP_HEADERS");
  addHeaders(headers, headerFlags, "--header");

  const values = [...headers.values()];
  if (key?.trim() && [url.href, ...values].some((text) => text.includes(key.trim())))
    throw new Error("The URL or a header holds HOLDSHORT_API_KEY. Give the MCP server's own credential there.");
  const secrets = values
    .map((value) => value.replace(/^(bearer|basic|token) +/i, ""))
    .filter((value) => value.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  return { url, headers, hide: (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, "[hidden]"), text) };
}
