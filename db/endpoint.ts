// A connection string may name several hosts, and may leave it open whether there is TLS. This finds out which applies.
import { type Address, type Host, readAddress } from "./address";
import { Connection, type ConnectionOptions, type Endpoint } from "./connection";

/** The server has no TLS, its TLS is too old, or pg_hba.conf lets this client in only without it. */
function refusesTls(error: unknown): boolean {
  const { code = "", message } = error as Error & { code?: string };
  return /does not support SSL/.test(message) || /^(ERR_SSL|28000)/.test(code);
}

const mayUseTls = (address: Address, { host }: Host) => Boolean(address.config.ssl) && !host.startsWith("/");

async function tryHost(address: Address, host: Host, options: ConnectionOptions): Promise<Endpoint> {
  async function attempt(tls: boolean): Promise<Endpoint> {
    const trial = new Connection(address, options);
    await trial.connectTo({ ...host, tls });
    await trial.end();
    return { ...host, tls };
  }
  const tls = mayUseTls(address, host);
  return attempt(tls).catch((error) => {
    if (!tls || !address.tlsIsOptional || !refusesTls(error)) throw error;
    // A server that has TLS gave the better reason the first time, such as an unknown user.
    return attempt(false).catch((second) => Promise.reject(error.code === second.code ? error : second));
  });
}

async function search(address: Address, options: ConnectionOptions): Promise<Endpoint> {
  const errors: Error[] = [];
  for (const host of address.hosts) {
    const tls = mayUseTls(address, host);
    if (address.hosts.length === 1 && !(tls && address.tlsIsOptional)) return { ...host, tls };
    const found = await tryHost(address, host, options).catch((error) => void errors.push(error));
    if (found) return found;
  }
  if (errors.length === 1) throw errors[0];
  const reasons = errors.map((error) => error.message || String((error as { code?: string }).code));
  throw Object.assign(new Error(`none of its hosts will do: ${reasons.join("; ")}`), { code: "CONNECTION_NO_HOST" });
}

/** By connection string. All of a process's connections go to the same endpoint, until one fails to connect. */
const found = new Map<string, Endpoint>();

/** The class of a pool's connections. The string is read here, so a fault in it is thrown at once. */
export function connectionClass(url: string, options: ConnectionOptions = {}) {
  const address = readAddress(url);

  async function reach(connection: Connection): Promise<void> {
    const endpoint = found.get(url) ?? (await search(address, options));
    found.set(url, endpoint);
    await connection.connectTo(endpoint).catch((error) => {
      if (found.get(url) === endpoint) found.delete(url);
      throw error;
    });
  }

  return class extends Connection {
    constructor() {
      super(address, options);
    }

    override connect(): Promise<this>;
    override connect(done: (error: Error) => void): void;
    override connect(done?: (error: Error) => void): Promise<this> | undefined {
      const connected = reach(this).then(() => this);
      if (!done) return connected;
      connected.then(() => (done as () => void)(), done);
    }
  };
}
