import type { BrowserContext } from "@playwright/test";

type Login = { email: string; password: string };

/** Signs a browser in without opening the form. */
export async function signInBrowser({ request }: BrowserContext, { email, password }: Login): Promise<void> {
  const { csrfToken } = await (await request.get("/api/auth/csrf")).json();
  await request.post("/api/auth/callback/credentials", { form: { csrfToken, email, password }, maxRedirects: 0 });
}

/** Signs in with a password as a browser does. Returns a `fetch` of paths that has the cookies and follows no redirect. */
export async function signIn(url: string, { email, password }: Login) {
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
