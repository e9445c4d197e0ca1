import { ChevronsDown } from "lucide-react";
import { Button } from "@/components/ui/button";
import { formatCount } from "@/lib/base/text";

/** Makes it plain that part of a value is not on the page yet. */
export function ShowMore({ left, noun, onClick }: { left: number; noun: string; onClick: () => void }) {
  return (
    <Button
      size="sm"
      className="my-1.5 flex h-auto min-h-7 w-fit max-w-full font-sans whitespace-normal"
      onClick={onClick}
    >
      <ChevronsDown aria-hidden />
      Show more
      <span className="font-normal text-warning">
        {formatCount(left)} {left === 1 ? noun : `${noun}s`} not shown
      </span>
    </Button>
  );
}
