// The commands of the first-use guide, for a POSIX shell. All that goes into them was made by the product.

const SAMPLE = {
  pending_action: { tool: "issue_refund", arguments: { order: "sample-1042", amount: 49.5, currency: "EUR" } },
};

const curl = (url: string, key: string, body: string) =>
  [`curl -sS ${url}`, `-H "Authorization: Bearer ${key}"`, `-H "Content-Type: application/json"`, `-d '${body}'`].join(
    " \\\n  ",
  );

export const pauseCommand = (origin: string, key: string): string =>
  curl(`${origin}/api/v1/reviews`, key, JSON.stringify(SAMPLE));

/** Only the agent is given a review's resume token, so the command asks for it with the agent's key. */
export function resumeCommand(origin: string, key: string, id: string, attemptId: string): string {
  const review = `${origin}/api/v1/reviews/${id}`;
  return [
    `TOKEN=$(curl -sS ${review} \\`,
    `  -H "Authorization: Bearer ${key}" \\`,
    String.raw`  | sed 's/.*"resume_token":"\([^"]*\)".*/\1/')`,
    curl(`${review}/resume`, key, `{"resume_token":"'"$TOKEN"'","attempt_id":"${attemptId}"}`),
  ].join("\n");
}

export const outcomeCommand = (origin: string, key: string, id: string, attemptId: string): string =>
  curl(`${origin}/api/v1/reviews/${id}/outcome`, key, JSON.stringify({ attempt_id: attemptId, status: "succeeded" }));
