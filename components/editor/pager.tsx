import { ChevronLeft, ChevronRight } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { readTypedNumber } from "@/lib/base/json/typed-number";
import { formatCount } from "@/lib/base/text";

export const PAGE_SIZE = 40;

interface PagerProps {
  label: string;
  page: number;
  count: number;
  onChange: (page: number) => void;
}

export function Pager({ label, page, count, onChange }: PagerProps) {
  const pages = Math.ceil(count / PAGE_SIZE);
  const [typed, setTyped] = useState<string | null>(null);
  const go = (next: number) => onChange(Math.max(0, Math.min(next, pages - 1)));
  return (
    <div className="flex flex-wrap items-center gap-1.5 text-xs text-muted">
      <Button size="sm" aria-label={`Previous page of ${label}`} onClick={() => go(page - 1)}>
        <ChevronLeft aria-hidden />
      </Button>
      <Input
        aria-label={`Page of ${label}`}
        inputMode="numeric"
        value={typed ?? page + 1}
        className="h-7 w-16 text-center max-md:h-7"
        onChange={({ target: { value } }) => {
          setTyped(value);
          const number = Number(readTypedNumber(value) ?? Number.NaN);
          if (Number.isInteger(number)) go(number - 1);
        }}
        onBlur={() => setTyped(null)}
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
      />
      <Button size="sm" aria-label={`Next page of ${label}`} onClick={() => go(page + 1)}>
        <ChevronRight aria-hidden />
      </Button>
      of {formatCount(pages)} pages, {formatCount(count)} in all
    </div>
  );
}
