// One connection to one host. `pg` makes it; this adds the parts of libpq's rules that `pg` lacks.
import type { Socket } from "node:net";
import pg from "pg";
import type { Address, Host } from "./address";

export interface ConnectionOptions {
  /** Session settings. They override those in the connection string. */
  settings?: Record<string, string>;
  connectTimeoutMs?: number;
  /** Is given each socket before it connects, and may refuse it by throwing. */
  onSocket?(socket: Socket): void;
}

/** Where and how the database was reached. */
export interface Endpoint extends Host {
  tls: boolean;
}

/** Times, intervals and arrays of times or decimals stay text, since JavaScript's types would round them. */
const KEPT_AS_TEXT = new Set([1082, 1114, 1184, 1186, 1115, 1182, 1185, 1187, 1231]);
const types = {
  getTypeParser: (oid: number) => (KEPT_AS_TEXT.has(oid) ? String : pg.types.getTypeParser(oid)),
};

const failure = (code: string, message: string) => Object.assign(new Error(message), { code });

const unbound = () =>
  failure("NO_CHANNEL_BINDING", "channel_binding is require, but the server does not offer SCRAM-SHA-256-PLUS");

/** Two of `pg`'s messages do not name their cause. */
function explained(error: Error, host: string): Error {
  if (error.message === "timeout expired") return failure("CONNECT_TIMEOUT", `${host} does not answer`);
  if (error.message.includes("client password must be")) return failure("28P01", "the server asks for a password");
  return error;
}

/** What `pg.Client` has and its types leave out. */
interface Untyped {
  getStartupConf(): Record<string, string>;
  connection: { ssl: unknown };
  ssl: unknown;
}

export class Connection extends pg.Client {
  readonly #address: Address;
  readonly #options: ConnectionOptions;

  constructor(address: Address, options: ConnectionOptions) {
    super({
      ...address.config,
      types,
      fallback_application_name: "holdshort",
      connectionTimeoutMillis: options.connectTimeoutMs ?? 10_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 60_000,
    });
    this.#address = address;
    this.#options = options;
    // A lost connection fails its queries. Without a listener, in a pool or out of it, it would also end the process.
    this.on("error", () => {});
  }

  /** `pg` calls this for the first message. Settings that are given there cost no query, and a pooler keeps them. */
  getStartupConf(): Record<string, string> {
    const own = (pg.Client.prototype as unknown as Untyped).getStartupConf.call(this);
    return { ...own, ...this.#address.settings, ...this.#options.settings };
  }

  async connectTo({ host, port, tls }: Endpoint): Promise<void> {
    const self = Object.assign(this, { host, port }) as unknown as Untyped;
    if (!tls) self.ssl = self.connection.ssl = false;
    const socket = this.connection.stream as Socket;
    this.#options.onSocket?.(socket);
    const isBound = this.#address.mustBindChannel ? this.#insistOnBinding(socket) : () => true;
    try {
      await super.connect();
      if (!isBound()) throw unbound();
      await this.#checkTarget();
    } catch (error) {
      socket.destroy();
      throw explained(error as Error, host);
    }
  }

  /** `pg` binds the channel if it is offered. This hangs up on any other request before the password is sent. */
  #insistOnBinding(socket: Socket): () => boolean {
    const refuse = () => socket.destroy(unbound());
    let proved = false;
    this.connection
      .on("authenticationCleartextPassword", refuse)
      .on("authenticationMD5Password", refuse)
      .on("authenticationSASL", ({ mechanisms }) => mechanisms.includes("SCRAM-SHA-256-PLUS") || refuse())
      .on("authenticationSASLFinal", () => {
        proved = true;
      });
    return () => proved;
  }

  async #checkTarget(): Promise<void> {
    const { target } = this.#address;
    if (target === "any") return;
    const test = target === "primary" ? "pg_is_in_recovery()" : "current_setting('transaction_read_only')::boolean";
    const { rows } = await this.query(`select ${test} as unfit`);
    if (rows[0].unfit)
      throw failure("CONNECTION_READ_ONLY", `target_session_attrs is ${target}, but ${this.host} is read-only`);
  }
}
