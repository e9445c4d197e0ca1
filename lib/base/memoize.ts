/** Remembers what a pure function gave for short texts that come up again and again, such as the names of fields. */
export function memoize<Result extends NonNullable<unknown>>(
  compute: (text: string) => Result,
  { longest = 64, most = 2000 } = {},
): (text: string) => Result {
  const known = new Map<string, Result>();
  return (text) => {
    if (text.length > longest) return compute(text);
    let result = known.get(text);
    if (result === undefined) {
      if (known.size >= most) known.clear();
      // A copy, since a part of a long text can keep all of it in memory.
      const own = `${text} `.slice(0, -1);
      result = compute(own);
      known.set(own, result);
    }
    return result;
  };
}
