/** An id may be any text, even ".." or half an emoji. So it goes in the query, escaped as inside a JSON string. */
export const sessionQuery = (agent: string, id: string) =>
  new URLSearchParams({ agent, id: JSON.stringify(id).slice(1, -1) });

export const sessionHref = (agent: string, id: string): string => `/sessions?${sessionQuery(agent, id)}`;

/** An id that was written into the address unescaped is taken as it stands. */
export function sessionIdFrom(written: string): string {
  try {
    return JSON.parse(`"${written}"`);
  } catch {
    return written;
  }
}
