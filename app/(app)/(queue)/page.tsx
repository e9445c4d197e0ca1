import { requireUser } from "@/app/session";
import { QueueHome } from "@/components/queue/queue-home";
import { can } from "@/lib/access/permissions";
import { newestKeyHolder } from "@/lib/agents/newest-key-holder";

export default async function QueuePage() {
  const user = await requireUser("review.read");
  return <QueueHome keyHolder={can(user, "install.configure") ? await newestKeyHolder(user) : null} />;
}
