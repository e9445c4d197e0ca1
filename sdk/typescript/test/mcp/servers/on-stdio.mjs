// Serves the server that the argument names on stdio.
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const { makeServer } = await import(`./${process.argv[2]}.mjs`);
serveStdio(() => makeServer(process.env));
