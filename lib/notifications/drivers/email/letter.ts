/** One message, from which both the plain text and the HTML are made. No caller writes markup. */
export interface Letter {
  /** Our own words and the names that admins chose. Nothing that an agent wrote goes into a header. */
  subject: string;
  blocks: Block[];
  footer: { text: string; url?: string };
}

export type Block =
  | { type: "paragraph"; text: string }
  | { type: "button"; label: string; url: string }
  | { type: "facts"; facts: [name: string, value: string][] }
  /** Set apart, so that an agent's words cannot pass for ours. */
  | { type: "quote" | "code"; label: string; text: string }
  | { type: "entry"; label: string; url: string; text: string };

const quoted = (text: string): string => text.replace(/^/gm, "> ");

function blockText(block: Block): string {
  switch (block.type) {
    case "paragraph":
      return block.text;
    case "button":
      return `${block.label}: ${block.url}`;
    case "facts":
      return block.facts.map(([name, value]) => `${name}: ${value}`).join("\n");
    case "entry":
      return `${block.label}\n${quoted(block.text)}\n${block.url}`;
    default:
      return `${block.label}:\n${quoted(block.text)}`;
  }
}

export const textOf = ({ blocks, footer }: Letter): string =>
  `${[...blocks.map(blockText), ["-- ", footer.text, footer.url].filter(Boolean).join("\n")].join("\n\n")}\n`;

const escaped = (text: string): string => text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);

const MUTED = "color:#57534e;font-size:13px";
const WRAPPED = "white-space:pre-wrap;overflow-wrap:anywhere;word-break:break-word";
const QUOTE = `margin:4px 0 16px;padding-left:12px;border-left:3px solid #d6d3d1;${WRAPPED}`;
const CODE = `margin:4px 0 16px;padding:12px;border-radius:6px;background:#f5f5f4;font:13px/1.5 Menlo,Consolas,monospace;${WRAPPED}`;
const BUTTON =
  "display:inline-block;padding:10px 16px;border-radius:6px;background:#1c1917;color:#ffffff;font-weight:600;text-decoration:none";

const link = (url: string, label: string, style = "color:inherit"): string =>
  `<a href="${escaped(url)}" style="${style}">${escaped(label)}</a>`;

const factRow = ([name, value]: [string, string]): string =>
  `<tr><td style="padding:2px 16px 2px 0;${MUTED}">${escaped(name)}</td><td>${escaped(value)}</td></tr>`;

function blockHtml(block: Block): string {
  switch (block.type) {
    case "paragraph":
      return `<p style="margin:0 0 16px">${escaped(block.text)}</p>`;
    case "button":
      return `<p style="margin:0 0 20px">${link(block.url, block.label, BUTTON)}</p>`;
    case "facts":
      return `<table style="margin:0 0 16px;border-collapse:collapse;font-size:inherit">${block.facts.map(factRow).join("")}</table>`;
    case "entry":
      return `<div>${link(block.url, block.label)}</div><div style="${QUOTE}">${escaped(block.text)}</div>`;
    case "quote":
      return `<div style="${MUTED}">${escaped(block.label)}</div><div style="${QUOTE}">${escaped(block.text)}</div>`;
    case "code":
      return `<div style="${MUTED}">${escaped(block.label)}</div><pre style="${CODE}">${escaped(block.text)}</pre>`;
  }
}

/** Loads nothing: no image, font or style sheet. */
export const htmlOf = ({ subject, blocks, footer }: Letter): string => `<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${escaped(subject)}</title></head>
<body style="margin:0;background:#ffffff">
<div style="max-width:600px;margin:0 auto;padding:24px 16px;color:#1c1917;font:15px/1.5 system-ui,Helvetica,Arial,sans-serif">
<h1 style="margin:0 0 12px;font-size:19px;line-height:1.3">${escaped(subject)}</h1>
${blocks.map(blockHtml).join("\n")}
<p style="margin:24px 0 0;padding-top:12px;border-top:1px solid #e7e5e4;${WRAPPED};${MUTED}">${escaped(footer.text)} ${footer.url ? link(footer.url, footer.url) : ""}</p>
</div>
</body>
</html>
`;
