export interface AgentKey {
  id: string;
  hint: string;
  created_at: string;
  last_used_at: string | null;
  /** Set once the key has been rotated out with a grace period. */
  expires_at: string | null;
}

export interface Agent {
  name: string;
  /** The keys that work, the current one first. */
  keys: AgentKey[];
}

/** The only time that a key is seen. */
export interface IssuedKey {
  name: string;
  key: string;
}
