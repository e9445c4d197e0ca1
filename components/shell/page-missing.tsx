import { DeadEnd } from "@/components/ui/dead-end";

export function PageMissing() {
  return <DeadEnd title="Page not found">There is nothing at this address, or your role does not reach it.</DeadEnd>;
}
