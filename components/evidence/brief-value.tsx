import { AgentLine } from "@/components/values/agent-text";
import { columnsOf } from "@/components/values/columns";
import { valueAt } from "@/lib/base/json/pointer";
import { isNumber, isObject, type Json, membersOf, sizeOf } from "@/lib/base/json/value";

const MAX_LINES = 6;
const MAX_INLINE = 20;
/** In characters. */
const TABLE_WIDTH = 64;

/** `known` is the key that the value stands under, which a record often repeats as its id. */
export function inOneLine(value: Json, known?: string): string {
  if (isNumber(value)) return value.digits;
  if (!isObject(value) && !Array.isArray(value)) return value === "" ? '""' : String(value);
  const members = membersOf(value).filter(([, item]) => item !== known);
  const written = members.slice(0, MAX_INLINE).map(([key, item]) => {
    const inner = sizeOf(item) ? `(${inOneLine(item)})` : inOneLine(item);
    return Array.isArray(value) ? inner : `${key} ${inner}`;
  });
  return [...written, ...(members.length > MAX_INLINE ? ["…"] : [])].join(", ") || "none";
}

function More({ count }: { count: number }) {
  return count > 0 && <p className="text-warning">and {count} more</p>;
}

/** A field of a record in as few lines as will do. The whole result is one click away. */
export function BriefValue({ value }: { value: Json }) {
  const members = membersOf(value);
  const shown = members.slice(0, members.length > MAX_LINES + 1 ? MAX_LINES : undefined);
  const columns = Array.isArray(value) && value.length > 1 && columnsOf(value, TABLE_WIDTH);
  if (columns) {
    return (
      <>
        <table className="tabular-nums">
          <thead className="text-left text-muted">
            <tr>
              {columns.map((column) => (
                <th key={column} scope="col" className="pr-3 font-normal last:pr-0">
                  <AgentLine text={column} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map(([key, row]) => (
              <tr key={key}>
                {columns.map((column) => (
                  <td key={column} className="pr-3 align-top last:pr-0">
                    <AgentLine text={inOneLine(valueAt(row, [column]) ?? null)} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        <More count={members.length - shown.length} />
      </>
    );
  }
  if (!members.length || !members.every(([, item]) => isObject(item))) return <AgentLine text={inOneLine(value)} />;
  return (
    <>
      {shown.map(([key, item]) => (
        <AgentLine
          key={key}
          text={isObject(value) ? `${key}: ${inOneLine(item, key)}` : inOneLine(item)}
          className="block"
        />
      ))}
      <More count={members.length - shown.length} />
    </>
  );
}
