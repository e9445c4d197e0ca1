interface Row {
  id: string;
}

/**
 * The rows to show next. While `frozen`, none comes, goes or moves. Otherwise they follow the server, except that the
 * selected one keeps its place after it has left the view, so that a decision does not pull it from under the reader.
 */
export function steadyRows<Item extends Row>(
  shown: Item[],
  items: Item[],
  selectedId: string | null,
  frozen: boolean,
): Item[] {
  const fresh = new Map(items.map((item) => [item.id, item]));
  if (frozen && shown.length) return shown.map((row) => fresh.get(row.id) ?? row);
  const place = shown.findIndex((row) => row.id === selectedId);
  const selected = shown[place];
  return selected && !fresh.has(selected.id) ? items.toSpliced(place, 0, selected) : items;
}
