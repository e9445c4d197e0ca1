import type { Span } from "./types";

/** Every repetition is bounded and every search starts at the head of a word, so the time is linear. */
const FORMATS = [
  String.raw`hs_(?:agent|user)_[\w-]{16,4096}`,
  String.raw`sk-(?:ant|proj|svcacct|admin|or|live|test)-[\w-]{16,4096}`,
  "sk-[A-Za-z0-9]{20,4096}",
  "[sr]k_(?:live|test)_[A-Za-z0-9]{10,4096}",
  "whsec_[A-Za-z0-9]{16,4096}",
  "gh[pousr]_[A-Za-z0-9]{20,4096}",
  String.raw`github_pat_\w{20,4096}`,
  String.raw`gl(?:pat|dt|rt|ptt)-[\w-]{20,4096}`,
  "(?:xox[abeoprs]|xapp)-[A-Za-z0-9-]{10,4096}",
  "(?:AKIA|ASIA)[A-Z0-9]{16}",
  String.raw`AIza[\w-]{35}`,
  String.raw`(?:ya29\.|GOCSPX-|hv[sb]\.|dckr_pat_|sq0(?:atp|csp)-|ATATT3|tskey-)[\w-]{20,4096}`,
  "(?:npm|hf|gsk|r8|ntn|sbp|lin_api|do[opr]_v1|shp(?:at|ca|pa|ss)|pscale_(?:pw|tkn)|sntry[su])_[A-Za-z0-9]{30,4096}",
  String.raw`(?:xai-|pplx-|dapi|dp\.(?:pt|st)\.|AGE-SECRET-KEY-1)[A-Za-z0-9]{32,4096}`,
  String.raw`(?:pypi-AgE|glsa_|ops_eyJ|PMAK-|xkeysib-)[\w-]{30,4096}`,
  String.raw`SG\.[\w-]{16,4096}\.[\w-]{16,4096}`,
  String.raw`eyJ[\w-]{8,4096}\.[\w-]{2,16384}\.[\w-]{0,4096}`,
];

/** The head of a word, also after an escaped line break. */
const HEAD = String.raw`(?:\b(?<!-)|\\[nrt])`;

/** The key is the first group. */
export const KEY = new RegExp(`${HEAD}(${FORMATS.join("|")})`, "dg");
export const SLACK_WEBHOOK = /hooks\.slack\.com\/(?:services|workflows|triggers)\/\w{1,20}\/\w{1,20}\/(\w{1,200})/dg;
export const KEY_BLOCK = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;

/** Where the first group of each match lies. `pattern` has the flags `d` and `g`, and never matches nothing. */
export function spansOf(pattern: RegExp, text: string, counts?: (secret: string, span: Span) => boolean): Span[] {
  const spans: Span[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const span = match.indices?.[1];
    if (span && span[1] > span[0] && (!counts || counts(text.slice(...span), span))) spans.push([span[0], span[1]]);
  }
  return spans;
}
