import { Time } from "@/components/ui/time";

export function LastSeen({ at }: { at: string | null }) {
  return at ? <Time at={at} /> : "never";
}
