/** Signs in with a password as a browser does. Returns a `fetch` of paths that has the cookies and follows no redirect. */
export async function signIn(url: string, { email, password }: { email: string; password: string }) {
  const cookies = new Map<string, string>();
  async function browse(path: string, init?: RequestInit): Promise<Response> {
    const headers = { cookie: [...cookies.values()].join("; ") };
    const reply = await fetch(url + path, { ...init, headers, redirect: "manual" });
    for (const line of reply.headers.getSetCookie()) cookies.set(line.replace(/=.*/, ""), line.replace(/;.*/, ""));
    return reply;
  }
  const { csrfToken } = await (await browse("/api/auth/csrf")).json();
  const body = new URLSearchParams({ csrfToken, email, password });
  await browse("/api/auth/callback/credentials", { method: "POST", body });
  return browse;
}
