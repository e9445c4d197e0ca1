import { Lock } from "lucide-react";
import type { Metadata } from "next";
import { DeadEnd } from "@/components/ui/dead-end";

export const metadata: Metadata = { title: "Not allowed" };

export default function ForbiddenPage() {
  return (
    <DeadEnd icon={Lock} title="Your role does not reach that page">
      If you need it for your work, ask an admin to change your role.
    </DeadEnd>
  );
}
