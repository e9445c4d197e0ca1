// The ways to send a statement. They are the same on a pool and in a transaction.
import type pg from "pg";

export type Row = Record<string, unknown>;

export interface Queries {
  /** A template whose values are sent as parameters. */
  <Rows extends object[] = Row[]>(parts: TemplateStringsArray, ...values: unknown[]): Promise<Rows>;
  /** Sends the text as it is. Without values it may hold several statements, and gives the last one's rows. */
  unsafe<Rows extends object[] = Row[]>(text: string, values?: unknown[]): Promise<Rows>;
  /** Gives each row as an array. With `prepare`, each connection parses and plans the text only once. */
  arrays(text: string, values?: unknown[], options?: { prepare?: boolean }): Promise<unknown[][]>;
}

export type Statement = pg.QueryConfig & { rowMode?: "array" };
export type Send = (statement: Statement) => Promise<pg.QueryResult>;

/** Whatever `pg` itself says of a connection that it lost or could not make is a plain Error with no code. */
export function withCode(error: unknown): Error & { code?: string } {
  const failure = error as Error & { code?: string };
  if (failure.name === "Error") failure.code ??= "CONNECTION_LOST";
  return failure;
}

const names = new Map<string, string>();

function nameOf(text: string): string {
  const name = names.get(text) ?? `holdshort_${names.size}`;
  names.set(text, name);
  return name;
}

export function queriesOver(send: Send, mayPrepare: boolean): Queries {
  async function unsafe<Rows>(text: string, values?: unknown[]): Promise<Rows> {
    const result: pg.QueryResult | pg.QueryResult[] = await send({ text, values });
    return (Array.isArray(result) ? result.at(-1) : result).rows;
  }
  const template = <Rows>(parts: TemplateStringsArray, ...values: unknown[]) =>
    unsafe<Rows>(
      parts.reduce((text, part, index) => `${text}$${index}${part}`),
      values,
    );
  const arrays: Queries["arrays"] = async (text, values, { prepare = false } = {}) =>
    (await send({ text, values, rowMode: "array", name: prepare && mayPrepare ? nameOf(text) : undefined })).rows;
  return Object.assign(template, { unsafe, arrays });
}
