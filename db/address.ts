// Reads a connection string as libpq does. `pg-connection-string` knows one host and the TLS modes; the rest is here.
import type { ClientConfig } from "pg";
import { parse } from "pg-connection-string";

export interface Host {
  /** A name, an IP address, or the folder of a Unix socket. */
  host: string;
  port: number;
}

export interface Address {
  /** In the order in which they are tried. */
  hosts: Host[];
  config: Pick<ClientConfig, "user" | "password" | "database" | "ssl" | "sslnegotiation" | "enableChannelBinding">;
  /** Whether a server that has no TLS will do. */
  tlsIsOptional: boolean;
  mustBindChannel: boolean;
  target: (typeof TARGETS)[number];
  /** The string says that a pooler is in between. */
  pooled: boolean;
  /** The other parameters, such as `options`. They go to the server, which names any that it does not know. */
  settings: Record<string, string>;
}

const SSL_MODES = ["disable", "allow", "prefer", "require", "no-verify", "verify-ca", "verify-full"] as const;
/** The other values of `target_session_attrs` ask for a standby, which could store nothing. */
const TARGETS = ["any", "read-write", "primary"] as const;

/** What `ssl=` means, where it is not itself one of the modes. */
const SSL_FLAGS: Record<string, string> = { true: "verify-full", 1: "verify-full", false: "disable", 0: "disable" };

/** Parameters for a client: those that are read here, and those that providers add for other libraries. */
const NOT_FOR_SERVER = new Set(
  `host port user password dbname ssl sslmode sslrootcert sslcert sslkey sslnegotiation channel_binding
  target_session_attrs pgbouncer uselibpqcompat connect_timeout fallback_application_name gssencmode keepalives
  keepalives_idle keepalives_interval keepalives_count connection_limit pool_timeout schema supa workaround`.split(
    /\s+/,
  ),
);

const badAddress = (cause: string) => Object.assign(new Error(cause), { code: "BAD_ADDRESS" });

/** The value is never quoted, since a mistake in the string can put the password anywhere. */
function oneOf<Value extends string>(name: string, values: readonly Value[], given: string): Value {
  const value = values.find((each) => each === given);
  if (!value) throw badAddress(`${name} must be one of ${values.join(", ")}`);
  return value;
}

/** A "%" that starts no escape is taken as it stands. */
function decode(text = ""): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Not `new URL`, which takes no list of hosts. An "@" past the hosts means that the password was cut short. */
const PARTS =
  /^postgres(?:ql)?:\/\/(?:([^:/?#]*)(?::([^/?#]*))?@)?([^/?#@]*)(?:\/([^?#@]*))?(?:\?([^#@]*))?(?:#[^@]*)?$/;

function split(url: string) {
  const [, user, password, list, database, query] = PARTS.exec(url) ?? [];
  if (list === undefined)
    throw badAddress("it is not a valid address. Percent-encode any special characters in the password");
  return { user, password, list, database, query: Object.fromEntries(new URLSearchParams(query)) };
}

type Query = Record<string, string | undefined>;

function readHosts(list: string, query: Query, env: Query): Host[] {
  const listed = list.split(",").map((entry) => /^\[?(.*?)\]?(?::([^:\]]*))?$/.exec(entry) ?? []);
  const named = query.host ?? (listed.some(([, host]) => host) ? undefined : env.PGHOST);
  const hosts = named?.split(",") ?? listed.map(([, host]) => decode(host));
  const ports = query.port?.split(",") ?? listed.map(([, , port]) => port);
  if (ports.length > 1 && ports.length !== hosts.length)
    throw badAddress("it must give one port, or one for each host");
  return hosts.map((host, index) => {
    const port = Number(ports[ports.length > 1 ? index : 0] || env.PGPORT || 5432);
    if (!Number.isInteger(port) || port < 1 || port > 65535)
      throw badAddress("a port must be a number from 1 to 65535");
    return { host: host || "localhost", port };
  });
}

function readTls(query: Query, env: Query) {
  const { sslrootcert, sslcert, sslkey } = query;
  const trustsSystem = sslrootcert === "system";
  const given = query.sslmode ?? SSL_FLAGS[query.ssl ?? ""] ?? query.ssl ?? env.PGSSLMODE;
  const implied = sslrootcert || sslcert || query.sslnegotiation === "direct" ? "require" : "prefer";
  const mode = oneOf("sslmode", SSL_MODES, given || implied);
  if (mode === "disable") return { ssl: false, optional: false };
  if (mode === "verify-ca" && !sslrootcert) throw badAddress("sslmode=verify-ca needs sslrootcert=FILE");

  // A public authority signs for anyone, so its word counts only together with the host's name.
  const optional = !trustsSystem && (mode === "allow" || mode === "prefer");
  const sslmode = trustsSystem ? "verify-full" : optional || mode === "no-verify" ? "require" : mode;
  const files = { sslrootcert: trustsSystem || mode === "no-verify" ? "" : sslrootcert, sslcert, sslkey };
  const known = new URLSearchParams({ sslmode });
  for (const [name, file] of Object.entries(files)) if (file) known.set(name, file);
  try {
    return { ssl: parse(`postgres://host?${known}`, { useLibpqCompat: true }).ssl as ClientConfig["ssl"], optional };
  } catch (error) {
    throw badAddress(`a file in sslrootcert, sslcert or sslkey cannot be read (${(error as Error).message})`);
  }
}

export function readAddress(url: string, env: Query = process.env): Address {
  const { user, password, database, list, query } = split(url);
  const tls = readTls(query, env);
  const asked = query.channel_binding ?? env.PGCHANNELBINDING ?? "disable";
  const binding = oneOf("channel_binding", ["disable", "prefer", "require"], asked);
  if (binding === "require" && !tls.ssl) throw badAddress("channel_binding=require needs TLS, but sslmode is disable");
  return {
    hosts: readHosts(list, query, env),
    config: {
      user: query.user || decode(user),
      password: query.password || decode(password),
      database: query.dbname || decode(database) || undefined,
      ssl: tls.ssl,
      sslnegotiation: oneOf("sslnegotiation", ["postgres", "direct"], query.sslnegotiation ?? "postgres"),
      enableChannelBinding: binding !== "disable",
    },
    tlsIsOptional: tls.optional && binding !== "require",
    mustBindChannel: binding === "require",
    target: oneOf("target_session_attrs", TARGETS, query.target_session_attrs ?? env.PGTARGETSESSIONATTRS ?? "any"),
    pooled: query.pgbouncer === "true",
    settings: Object.fromEntries(Object.entries(query).filter(([name]) => !NOT_FOR_SERVER.has(name))),
  };
}
