/** Sets lines off from the log. There is no right edge, so that a long link can wrap and still be copied whole. */
export function printBanner(title: string, lines: string[]): void {
  console.log(
    ["", `┌  ${title}`, "│", ...lines.map((line) => `│  ${line}`.trimEnd()), "│", "└  Ctrl-C stops it.", ""].join("\n"),
  );
}
