import { Socket } from "node:net";
import type postgres from "postgres";

const cutOff = () => Object.assign(new Error("The database does not answer."), { code: "CONNECTION_CUT" });

/**
 * A process's sockets to the database. One that the other side has left without a word stays open for many minutes,
 * and neither driver can be told to give it up, so they take their sockets from here.
 */
export function createSockets() {
  const open = new Set<Socket>();
  let refusing = false;

  function create(): Socket {
    const socket = new Socket();
    open.add(socket);
    return socket.on("error", () => {}).once("close", () => open.delete(socket));
  }

  /** Fails every query that is under way, so that later ones get new connections. */
  function renew(): void {
    for (const socket of open) socket.destroy(cutOff());
  }

  return {
    renew,
    /** For `pg`, which connects it. */
    create,
    /** For `postgres`. */
    connect({ path }: { path: string | false }, host: string, port: number): postgres.SocketLike {
      if (refusing) throw cutOff();
      const socket = create().setNoDelay();
      // The driver's type does not allow for the overloads of `end`.
      return (path ? socket.connect(path) : socket.connect(port, host)) as postgres.SocketLike;
    },
    /** Fails every query that is under way or waiting, and each new one until `allow`. */
    cut(): void {
      refusing = true;
      renew();
    },
    allow(): void {
      refusing = false;
    },
  };
}

export type Sockets = ReturnType<typeof createSockets>;
