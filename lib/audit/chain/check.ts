import { Refusal } from "@/lib/base/errors";
import { faultOfText } from "./erasures";
import * as faults from "./faults";
import { BREAK, hashLink, ORIGIN } from "./hash";
import { BLOCK, isSignedBy } from "./heads";
import type { Fault, Head, Link, Verdict } from "./types";

export const MAX_FAULTS = 20;

/** Walks a chain link by link, from the database or from a file, and keeps only where it is. */
export class ChainCheck {
  rows = 0;
  /** The newest head, if the newest key signed it. An older key may have leaked, and cannot end the chain. */
  readonly head: Head | null;

  private readonly found: Fault[] = [];
  private readonly kept = new Map<number, Head[]>();
  private last: faults.Place & { hash: string } = { ...faults.START, hash: ORIGIN };
  /** The first link since the last head. */
  private first: faults.Place | null = null;
  /** From a fault until the chain is proved again, so that what follows from one change is not reported as more. */
  private broken = false;

  /** `keys` are the trusted ones, oldest first. */
  constructor(
    private readonly keys: string[],
    private readonly claimed: Head | null,
    kept: Head[],
  ) {
    this.head = claimed && isSignedBy(keys.slice(-1), claimed) ? claimed : null;
    for (const head of kept) {
      if (!isSignedBy(keys, head))
        throw new Refusal(
          "invalid_request",
          `The kept head at position ${head.position} was changed, or is not signed by this chain's key.`,
        );
      this.kept.set(head.position, [...(this.kept.get(head.position) ?? []), head]);
    }
  }

  add(link: Link): void {
    this.rows++;
    const fault = this.faultOf(link);
    if (fault) this.reportBreak(fault);
    else if (link.mark) this.broken = false;
    const ofText = fault ? null : faultOfText(link, this.keys);
    if (ofText) this.report(ofText === "altered" ? faults.textAltered(link) : faults.textRemoved(link));
    if (link.position <= this.last.position) return;

    this.last = link;
    this.first ??= link;
    if (link.position === this.head?.position) this.close(this.first, this.head);
    else if (link.position % BLOCK === 0)
      this.close(this.first, link.head && isSignedBy(this.keys, link.head) ? link.head : null);
    if (!this.broken && this.kept.get(link.position)?.some(({ hash }) => hash !== link.hash))
      this.report(faults.rewritten(link));
  }

  /** `outside` are the faults of rows that are not in the chain. */
  finish(outside: Fault[] = []): Verdict {
    const { last, head, claimed } = this;
    const signedUpTo = [...this.kept.keys()].reduce((a, b) => Math.max(a, b), head?.position ?? 0);
    if (signedUpTo > last.position) this.report(faults.cutOff(last, signedUpTo));
    else if (this.first) this.report(faults.unsigned(this.first, last));
    else if (claimed && !head) this.report(faults.forgedHead(claimed.position));
    else if (last.position > (head?.position ?? 0)) this.report(faults.forgedHead(last.position));

    const ofRows = this.found.filter(({ kind }) => kind !== "unsigned");
    for (const fault of outside) {
      const place = ofRows.findIndex(({ audit_id }) => audit_id !== null && audit_id > (fault.audit_id ?? 0));
      ofRows.splice(place < 0 ? ofRows.length : place, 0, fault);
    }
    const all = [...ofRows, ...this.found.filter(({ kind }) => kind === "unsigned")];
    return { ok: all.length === 0, rows: this.rows, head, faults: all.slice(0, MAX_FAULTS) };
  }

  private faultOf(link: Link): Fault | null {
    const { last } = this;
    const { position, row, mark } = link;
    if (position <= last.position) return faults.inserted(link);
    if (position > last.position + 1) return faults.gap(last, link, position - last.position - 1);
    if (!row) return faults.removed(link);
    if (mark && mark.position !== position) {
      const movedUp = mark.position > position && mark.position <= (this.claimed?.position ?? 0);
      return movedUp ? faults.gap(last, link, mark.position - position) : faults.inserted(link);
    }
    if (hashLink(last.hash, position, row) === link.hash) return mark?.fitsHash === false ? faults.altered(link) : null;
    return hashLink(BREAK, position, row) === link.hash ? faults.restarted(link) : faults.altered(link);
  }

  private close(first: faults.Place, head: Head | null): void {
    this.first = null;
    if (head?.position !== this.last.position) this.report(faults.unsigned(first, this.last));
    else if (head.hash === this.last.hash) this.broken = false;
    else this.reportBreak(faults.recomputed(first, this.last));
  }

  private reportBreak(fault: Fault): void {
    if (!this.broken) this.report(fault);
    this.broken = true;
  }

  /** The limit is for each kind, so that a thousand missing heads do not crowd out an altered row. */
  private report(fault: Fault): void {
    if (this.found.filter(({ kind }) => kind === fault.kind).length < MAX_FAULTS) this.found.push(fault);
  }
}
