import { isRefusal } from "@/lib/base/errors";
import { parseJson } from "@/lib/base/json/parse";
import { toPath, toPointer } from "@/lib/base/json/pointer";
import type { Issue } from "@/lib/reviews/types";
import { isFormable, isJson, locate, MAX_FORM_DEPTH, typedOf, withStandIns } from "./source";

const MAX_PROBLEMS = 20;

export interface Mark {
  from: number;
  to: number;
  message: string;
}

function syntaxIssues(text: string): Issue[] {
  try {
    parseJson(text);
    return [];
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return [{ pointer: "", detail: error.message }];
  }
}

const notANumber = (typed: string) =>
  `Not a number. ${/\d,\d/.test(typed) ? "A comma can mean thousands or decimals. " : ""}Write it like 1200 or 12.50`;

/** What keeps the text from being JSON at all. Everything else is for the server to find. */
export function localIssues(text: string): Issue[] {
  if (isJson(text)) return [];
  if (!isFormable(text)) return syntaxIssues(text);
  return withStandIns(text)
    .offsets.slice(0, MAX_PROBLEMS)
    .map((offset) => {
      const { path, start, end } = locate(text, (members, _, base) =>
        members.find((member) => base + member.start <= offset && offset < base + member.end),
      );
      const typed = typedOf(text.slice(start, end));
      const wrong = path.length > MAX_FORM_DEPTH ? "Not valid JSON" : notANumber(typed);
      const detail = typed.trim() ? wrong : "Needs a value";
      return { pointer: toPointer(path), detail };
    });
}

/** Where to underline each issue. One about a missing field goes on the opening of its object. */
export function marksOf(text: string, issues: Issue[]): Mark[] {
  const formable = issues.length > 0 && isFormable(text);
  return issues.map(({ pointer, detail }) => {
    if (!formable) {
      const position = Number(/\(position (\d+)\)/.exec(detail)?.[1] ?? 0);
      const from = Math.max(0, Math.min(position, text.length - 1));
      return { from, to: Math.min(from + 1, text.length), message: detail };
    }
    const wanted = toPath(pointer);
    const { path, from, start, end } = locate(text, (members, depth) =>
      members.findLast((member) => member.key === wanted[depth]),
    );
    const missing = wanted.slice(path.length).join(" › ");
    const to = "{[".includes(text.charAt(start)) ? start + 1 : end;
    return { from, to, message: missing ? `${missing}: ${detail}` : detail };
  });
}
