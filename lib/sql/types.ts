export interface SqlStatement {
  /** Its first keyword in lower case, such as `select`, `update` or `drop`. */
  type: string;
  /** As they are written, with the schema if one is given. */
  tables: string[];
  /** The tables among those that it changes. */
  writes: string[];
  /** False for an `UPDATE` or a `DELETE` that has no `WHERE`, and for any statement that cannot have one. */
  has_where: boolean;
}

export interface SqlReading {
  /** Every statement is understood, and known to change nothing, to lock no row and to reach no network. */
  read_only: boolean;
  /** With those that change data inside a `WITH` or an `EXPLAIN`. Null if the text does not parse. */
  statements: SqlStatement[] | null;
}
