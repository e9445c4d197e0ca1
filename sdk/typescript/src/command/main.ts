#!/usr/bin/env node
import { parseArgs } from "node:util";

const USAGE = `Usage:
  holdshort-agent mcp [--wait SECONDS] [--name NAME] -- COMMAND...
      Puts a stdio MCP server behind review. A call that nobody has decided after --wait (default 45)
      is answered "not run, still pending", and finds the same review when it is repeated. --name tells
      the operator which server it is, and keeps its approvals apart from those of another.

  holdshort-agent mcp [--wait SECONDS] [--name NAME] --url URL [--header "Name: value"]...
      The same for a remote Streamable HTTP server. To keep a credential out of the list of processes,
      put its header in HOLDSHORT_MCP_HEADERS, one a line.

  holdshort-agent claude-hook|codex-hook|gemini-hook [--timeout SECONDS] [--gate-reads]
      A hook for Claude Code, Codex or Gemini CLI. Give the host's time limit for the hook as --timeout
      (default 60): it denies the call just before then. Tools that are known to change nothing, such
      as Read, are passed over unless --gate-reads is given.

All read HOLDSHORT_URL and HOLDSHORT_API_KEY.`;

function milliseconds(flag: string, seconds: string): number {
  if (!(Number(seconds) > 0 && Number(seconds) <= 1_000_000))
    throw new Error(`${flag} must be a number of seconds above 0.`);
  return Number(seconds) * 1000;
}

async function main([command, ...args]: string[]): Promise<number> {
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  if ([command, ...own].some((word) => word === "--help" || word === "-h")) {
    console.log(USAGE);
    return 0;
  }
  if (command === "mcp") {
    const { values, positionals } = parseArgs({
      args: own,
      allowPositionals: true,
      options: {
        wait: { type: "string", default: "45" },
        name: { type: "string" },
        url: { type: "string" },
        header: { type: "string", multiple: true },
      },
    });
    // The stray word is not quoted, since it may be half of a header.
    if (positionals.length) throw new Error("Put the server's command after --, and each --header in quotes.");
    const link = await (await import("./mcp/choose-link.js")).chooseLink(values, args.slice(own.length + 1));
    return (await import("./mcp/proxy.js")).proxy(link, milliseconds("--wait", values.wait));
  }
  if (command === "claude-hook" || command === "codex-hook" || command === "gemini-hook") {
    const { values } = parseArgs({
      args,
      options: { timeout: { type: "string", default: "60" }, "gate-reads": { type: "boolean", default: false } },
    });
    const limitMs = milliseconds("--timeout", values.timeout);
    return (await import("./hooks/run.js")).runHook(command, limitMs, values["gate-reads"]);
  }
  throw new Error(USAGE);
}

// A host may let a tool run when its hook fails with any code but 2.
function fail(error: unknown): never {
  console.error(`holdshort-agent: ${error instanceof Error ? error.message : error}`);
  process.exit(2);
}

process.on("uncaughtException", fail);
const code = await main(process.argv.slice(2)).catch(fail);
process.stdout.write("", () => process.exit(code));
