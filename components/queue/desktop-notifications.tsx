import { useQuery } from "@tanstack/react-query";
import { Bell, BellOff } from "lucide-react";
import { useEffect, useEffectEvent, useRef } from "react";
import { readJson } from "@/components/browser/requests";
import { useCommands } from "@/components/keyboard/commands";
import { preference } from "@/components/keyboard/preference";
import { Button } from "@/components/ui/button";
import { POLL_MS, QUEUE_KEY } from "@/components/workspace/use-queue";
import { escapeHidden } from "@/lib/base/hidden-characters";
import type { QueuePage, ReviewHead } from "@/lib/reviews/types";

/** Of a burst, only so many get a notification. */
const NEWEST = 3;

const wanted = preference("desktop-notices", false);
const isPermitted = () => "Notification" in window && Notification.permission === "granted";

async function turnOn(): Promise<void> {
  if (isSecureContext && "Notification" in window) await Notification.requestPermission();
  if (isPermitted()) return wanted.set(true);
  const { toast } = await import("sonner");
  toast(
    isSecureContext
      ? "This browser does not allow notifications from this site. Allow them in its site settings."
      : "A browser shows desktop notifications only for a site that it reaches over HTTPS.",
  );
}

/** A switch for notifications of the reviews that arrive, in any view, while the user is in another window. */
export function DesktopNotifications({ onOpen }: { onOpen: (id: string) => void }) {
  const on = wanted.useValue() && isPermitted();
  const toggle = () => (on ? wanted.set(false) : void turnOn());
  useCommands([{ label: `Turn desktop notifications ${on ? "off" : "on"}`, group: "Preferences", run: toggle }]);

  const { data: newest } = useQuery({
    queryKey: [...QUEUE_KEY, "newest"],
    queryFn: async () => (await readJson<QueuePage>(`queue?view=open&sort=newest&limit=${NEWEST}`)).items,
    enabled: on,
    gcTime: 0,
    refetchInterval: POLL_MS,
    refetchIntervalInBackground: true,
  });

  const open = useEffectEvent(onOpen);
  const lastSeen = useRef<number | null>(null);
  useEffect(() => {
    function show({ id, number, title, agent, risk }: ReviewHead) {
      // The tag makes one notification of those from several tabs.
      const options = { tag: id, body: `#${number} from ${agent}, ${risk} risk` };
      const notification = new Notification(escapeHidden(title), options);
      notification.onclick = () => {
        window.focus();
        open(id);
        notification.close();
      };
    }
    if (!newest) return;
    const before = lastSeen.current;
    lastSeen.current = Math.max(before ?? 0, ...newest.map(({ number }) => number));
    if (before === null || document.hasFocus()) return;
    try {
      newest.filter(({ number }) => number > before).forEach(show);
    } catch {
      // Browsers on phones grant the permission, and then show none.
      wanted.set(false);
    }
  }, [newest]);

  return (
    <Button
      variant="ghost"
      size="icon"
      aria-label="Desktop notifications"
      title="Desktop notifications"
      aria-pressed={on}
      className="max-md:hidden"
      onClick={toggle}
    >
      {on ? <Bell aria-hidden className="text-ink" /> : <BellOff aria-hidden />}
    </Button>
  );
}
