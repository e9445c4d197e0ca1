/** The fields of a review that the sample agents read. */
export interface PostedReview {
  id: string;
  number: number;
  title: string;
  checksum: string;
  resume_token: string;
}

export type Post = <Reply>(path: string, body: object) => Promise<Reply>;

/** Speaks to the real HTTP API, as any other agent or script would. */
export function poster(url: string, credential: string, signal: AbortSignal): Post {
  return async <Reply>(path: string, body: object) => {
    const reply = await fetch(`${url}/api/v1${path}`, {
      method: "POST",
      headers: { authorization: `Bearer ${credential}`, "content-type": "application/json" },
      body: JSON.stringify(body),
      // A signal of its own for each request, or listeners would pile up on the shared one.
      signal: AbortSignal.any([signal]),
    });
    const answer = await reply.json();
    if (!reply.ok) throw new Error(`POST ${path} answered ${reply.status}: ${answer.detail}`);
    return answer as Reply;
  };
}
