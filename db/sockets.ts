import type { Socket } from "node:net";

const cutOff = () => Object.assign(new Error("The database does not answer."), { code: "CONNECTION_CUT" });

/**
 * Sockets to the database. One that the other side has left without a word stays open for many minutes, and the
 * driver cannot be told to give it up, so they are closed from here.
 */
export function createSockets() {
  const open = new Set<Socket>();
  let refusing = false;

  /** Fails every query that is under way, so that later ones get new connections. */
  function renew(): void {
    for (const socket of open) socket.destroy(cutOff());
  }

  return {
    renew,
    add(socket: Socket): void {
      if (refusing) throw cutOff();
      open.add(socket);
      socket.on("error", () => {}).once("close", () => open.delete(socket));
    },
    /** Fails every query that is under way or waiting, and each new one until `allow`. */
    cut(): void {
      refusing = true;
      renew();
    },
    allow(): void {
      refusing = false;
    },
    /** Resolves when those that are open now have closed. */
    closed: () => Promise.all([...open].map((socket) => new Promise((resolve) => socket.once("close", resolve)))),
  };
}

export type Sockets = ReturnType<typeof createSockets>;
