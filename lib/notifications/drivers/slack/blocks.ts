import { truncate } from "@/lib/base/text";
import { shownLine } from "@/lib/notifications/shown-call";

const MAX_TEXT = 3000;

export interface Message {
  /** What a notification shows. */
  text: string;
  blocks: object[];
}

const entities = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** Untrusted text as one line of at most `length` characters, measured after escaping. */
export function escaped(text: string, length = MAX_TEXT): string {
  return truncate(entities(shownLine(text, length)), length).replace(/&[a-z]{0,3}…$/, "…");
}

/** For anything that an agent or a person wrote. Slack looks for no markup, link, mention or emoji code in it. */
export const plain = (text: string, length = MAX_TEXT) => ({
  type: "plain_text",
  text: escaped(text, length),
  emoji: false,
});

/** Only for the product's own words. */
export const markup = (text: string) => ({ type: "mrkdwn", text, verbatim: true });

export const link = (url: string, label: string): string => `<${entities(url)}|${label}>`;

/** Shown in each reader's time zone. */
export const time = (at: string): string =>
  `<!date^${Math.floor(Date.parse(at) / 1000)}^{date_short_pretty} at {time}|${at.slice(0, 16).replace("T", " ")} UTC>`;

export const section = (text: object) => ({ type: "section", text });

export const context = (...elements: object[]) => ({ type: "context", elements });

/** Rich text is taken literally, so backticks cannot end it as they would a fence. */
export const code = (text: string) => ({
  type: "rich_text",
  elements: [{ type: "rich_text_preformatted", elements: [{ type: "text", text }] }],
});

/** The arguments for a new message. Nothing in it is fetched for a preview, or turned into a mention. */
export const posting = (message: Pick<Message, "text">) => ({
  ...message,
  mrkdwn: false,
  parse: "none",
  unfurl_links: false,
  unfurl_media: false,
});
