import { createHash } from "node:crypto";

export type Random = () => number;

/** Numbers from 0 up to 1. Each name has a stream of its own, so what one cycle draws does not depend on the others. */
export function randomFor(seed: number, name: string): Random {
  let drawn = 0;
  return () => createHash("sha256").update(`${seed} ${name} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
}

export const pick = <Item>(random: Random, items: readonly Item[]): Item =>
  items[Math.floor(random() * items.length)] as Item;
