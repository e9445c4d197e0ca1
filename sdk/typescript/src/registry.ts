import { hasCode } from "./errors.js";
import { type Connection, request } from "./http.js";
import { stringifyBody } from "./json.js";
import type { Level } from "./types.js";

export interface ToolDescription {
  name: string;
  description?: string;
  /** JSON Schema. Holdshort checks the arguments and any edit against it, and makes the edit form from it. */
  inputSchema?: object;
  /** An approval that was given for another version is stale. */
  version?: string;
  risk?: Level;
  /** As in MCP. `destructiveHint` raises the risk to high. `readOnlyHint` is shown, and a rule can test it. */
  annotations?: { destructiveHint?: boolean; readOnlyHint?: boolean };
}

const toWire = ({ name, description, inputSchema, version, risk, annotations }: ToolDescription) => ({
  name,
  description,
  input_schema: inputSchema,
  version,
  risk,
  annotations,
});

/** The tools of one process. They are added to the agent's registry, since its other processes may have others. */
export class Registry {
  readonly #unsent = new Map<string, ToolDescription>();
  readonly #sent = new Map<string, string>();
  #turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly connection: Connection) {}

  add(tool: ToolDescription): void {
    if (this.#sent.get(tool.name) !== stringifyBody(toWire(tool))) this.#unsent.set(tool.name, tool);
  }

  /** For a tool that was lost when another process replaced the registry. */
  addAgain(tool: ToolDescription): void {
    this.#unsent.set(tool.name, tool);
  }

  /** Calls take turns, so that those which start together register their tools once. */
  flush(needed: ToolDescription, signal?: AbortSignal): Promise<void> {
    const turn = this.#turn
      .then(() => this.#send(signal))
      .catch((error: unknown) => {
        if (!hasCode(error, "invalid_request")) throw error;
        // One tool that cannot be registered must not keep the others from running.
        this.#unsent.clear();
        this.add(needed);
        return this.#send(signal);
      });
    this.#turn = turn.catch(() => {});
    return turn;
  }

  async #send(signal?: AbortSignal): Promise<void> {
    const ours = new Map(this.#unsent);
    if (ours.size === 0) return;
    await request(this.connection, "POST", "/tools", { body: { tools: Array.from(ours.values(), toWire) }, signal });
    for (const [name, tool] of ours) {
      this.#sent.set(name, stringifyBody(toWire(tool)));
      if (this.#unsent.get(name) === tool) this.#unsent.delete(name);
    }
  }
}
