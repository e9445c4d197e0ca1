import { Plus } from "lucide-react";
import { Button } from "@/components/ui/button";

/** Stands beside the title of a list of settings, and opens the dialog that adds to it. */
export function AddButton({ onClick, children }: { onClick: () => void; children: string }) {
  return (
    <Button variant="primary" onClick={onClick}>
      <Plus aria-hidden />
      {children}
    </Button>
  );
}
