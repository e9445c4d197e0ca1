import { QueueHome } from "@/components/queue/queue-home";
import { newestKeyHolder } from "@/lib/agents/newest-key-holder";
import { can } from "@/lib/base/permissions";
import { requireUser } from "@/web/signed-in";

export default async function QueuePage() {
  const user = await requireUser("review.read");
  return <QueueHome keyHolder={can(user, "install.configure") ? await newestKeyHolder(user) : null} />;
}
