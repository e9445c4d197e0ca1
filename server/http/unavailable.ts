import type { IncomingMessage, ServerResponse } from "node:http";
import { databaseIsAway } from "@/lib/install/watch-database";
import { send, sendProblem } from "./send";

const RETRY_SECONDS = 2;

/** It needs no other file, and loads itself again until the page that was asked for comes. */
const waitingPage = (detail: string) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="refresh" content="${RETRY_SECONDS}">
<title>Unavailable · Holdshort</title>
<main style="max-width: 28rem; margin: 30vh auto 0; padding: 0 1.5rem; font: 0.875rem/1.5 system-ui, sans-serif">
<h1 style="font-size: 1.125rem">Holdshort is unavailable</h1>
<p>${detail} This page comes back by itself.</p>
</main>
</html>`;

export function sendUnavailable(request: IncomingMessage, response: ServerResponse, detail: string): void {
  response.setHeader("retry-after", RETRY_SECONDS);
  const isPage = !request.url?.startsWith("/api/") && request.headers.accept?.includes("text/html");
  if (isPage) send(response, 503, "text/html; charset=utf-8", waitingPage(detail));
  else sendProblem(response, 503, "unavailable", detail);
}

/** Next answers 500 for a page that was under way when the database went, and has no way to choose another status. */
export function blameOutage(response: ServerResponse): void {
  const writeHead = response.writeHead.bind(response) as (status: number, ...rest: unknown[]) => ServerResponse;
  response.writeHead = (status: number, ...rest: unknown[]) => {
    if (status !== 500 || !databaseIsAway()) return writeHead(status, ...rest);
    response.setHeader("retry-after", RETRY_SECONDS);
    return writeHead(503, ...rest);
  };
}
