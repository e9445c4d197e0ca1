/** Quick at first, since a person is waiting, and over in about two hours. */
export const RETRY_DELAYS_MS = [2, 10, 30, 60, 300, 900, 1800, 3600].map((seconds) => seconds * 1000);

/** Slack takes about one message a second for each of its channels. */
export const CONCURRENCY = 1;
