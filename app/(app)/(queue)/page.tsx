import { QueueHome } from "@/components/queue/queue-home";

export default function QueuePage() {
  return <QueueHome />;
}
