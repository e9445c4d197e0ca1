import { type ServerResponse, STATUS_CODES } from "node:http";

export function send(response: ServerResponse, status: number, type: string, body: string): void {
  response.writeHead(status, { "content-type": type, "cache-control": "no-store" }).end(body);
}

export function sendProblem(response: ServerResponse, status: number, code: string, detail: string): void {
  const problem = { type: `urn:holdshort:problem:${code}`, title: STATUS_CODES[status], status, code, detail };
  send(response, status, "application/problem+json", JSON.stringify(problem));
}
