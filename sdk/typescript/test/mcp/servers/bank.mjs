// The tool of sdk/cases.json, which notes each payment in the file that LEDGER names. `pay_soon` is the same tool again.
import { appendFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

const inputSchema = z.object({ amount: z.number().refine((n) => n !== 13), currency: z.string().default("EUR") });

export function makeServer({ LEDGER }) {
  const server = new McpServer({ name: "bank", version: "1.0.0" });
  for (const name of ["pay", "pay_soon"])
    server.registerTool(name, { description: "Pays an amount.", inputSchema }, (args) => {
      if (args.amount < 0) throw new Error("The bank said no.");
      appendFileSync(LEDGER, `${JSON.stringify(args)}\n`);
      return { content: [{ type: "text", text: `Paid ${args.amount} ${args.currency}.` }] };
    });
  return server;
}
