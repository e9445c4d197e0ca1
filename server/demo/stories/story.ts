/** One pause of a sample agent. */
export interface Step {
  payload: object;
  /** What the agent reports once it has gone on. */
  result: string;
}

/** A task that an agent works through. Each step is posted once the one before has been let through. */
export interface Story {
  agent: string;
  steps: Step[];
}
