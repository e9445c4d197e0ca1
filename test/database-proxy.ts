import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A loopback proxy in front of a test's database, for making it go away. */
export async function startDatabaseProxy(databaseUrl) {
  const target = new URL(databaseUrl);
  const links = new Set();
  let frozen = false;

  const server = createServer((client) => {
    const link = frozen ? [client] : [client, connect(Number(target.port) || 5432, target.hostname)];
    links.add(link);
    for (const socket of link) socket.on("error", () => {}).on("close", () => end(link));
    if (link[1]) client.pipe(link[1]).pipe(client);
  });
  function end(link) {
    links.delete(link);
    for (const socket of link) socket.destroy();
  }
  const listen = (port) => once(server.listen(port, "127.0.0.1"), "listening");
  await listen(0);
  const { port } = server.address();

  return {
    url: Object.assign(new URL(target), { host: `127.0.0.1:${port}` }).href,
    /** Ends every connection and refuses new ones. */
    cut() {
      server.close();
      for (const link of links) end(link);
    },
    /** Passes nothing on and closes nothing. The connections of this time stay dead, as after a failover. */
    freeze() {
      frozen = true;
      for (const link of links) for (const socket of link) socket.unpipe().pause();
    },
    async restore() {
      frozen = false;
      if (!server.listening) await listen(port);
    },
  };
}
