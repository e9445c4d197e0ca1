import { Agent, request } from "node:http";

export type Send = <Reply>(method: string, path: string, body?: unknown) => Promise<Reply>;

// `fetch` costs several times as much, and the load shares its cores with the server.
const agent = new Agent({ keepAlive: true });

/** Asks for minimal replies, as the clients do. It throws on anything but success, so that no refusal is ever counted as work. */
export function client(base: string, credential = ""): Send {
  const { hostname, port, pathname } = new URL(base);
  const headers = {
    authorization: `Bearer ${credential}`,
    "content-type": "application/json",
    prefer: "return=minimal",
  };
  return (method, path, body) =>
    new Promise<string>((resolve, reject) => {
      const options = { hostname, port, method, headers, agent, path: pathname.replace(/\/$/, "") + path };
      request(options, (response) => {
        let text = "";
        const { statusCode = 0 } = response.setEncoding("utf8").on("data", (chunk) => (text += chunk));
        response.on("error", reject).on("end", () => {
          if (statusCode < 300) resolve(text);
          else reject(new Error(`${method} ${path} answered ${statusCode}: ${text.slice(0, 300)}`));
        });
      })
        .on("error", reject)
        .end(typeof body === "string" || body === undefined ? body : JSON.stringify(body));
    }).then((text) => JSON.parse(text));
}
