import { readEndpoint } from "./endpoint.js";
import type { OpenLink } from "./link.js";
import { stdioLink } from "./stdio.js";

interface Flags {
  name?: string;
  url?: string;
  header?: string[];
}

export async function chooseLink({ name, url, header = [] }: Flags, [program, ...args]: string[]): Promise<OpenLink> {
  if (url !== undefined) {
    if (program) throw new Error("Give either --url or a command, not both.");
    const endpoint = readEndpoint(url, header);
    // Loaded here, so that a stdio server does not wait for the HTTP client.
    return (await import("./remote.js")).remoteLink(endpoint, name);
  }
  if (header.length) throw new Error("--header needs --url.");
  if (!program) throw new Error("Give the MCP server's command after --, or its address as --url.");
  return stdioLink(program, args, name);
}
