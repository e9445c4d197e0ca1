import { useQuery } from "@tanstack/react-query";
import { Command as Menu } from "cmdk";
import { useRouter } from "next/navigation";
import { useTheme } from "next-themes";
import { Dialog } from "radix-ui";
import { useRef, useState } from "react";
import { readJson } from "@/components/browser/requests";
import { StatusLabel } from "@/components/labels/labels";
import { ReviewTitle } from "@/components/labels/review-title";
import type { QueuePage } from "@/lib/reviews/types";
import { type Command, GROUPS, listCommands } from "./commands";
import { KeyHint } from "./key-hint";
import type { Place } from "./keyboard";

const ITEM =
  "flex h-9 cursor-pointer items-center gap-2 rounded-md px-2.5 select-none data-[selected=true]:bg-selected";
const GROUP =
  "**:[[cmdk-group-heading]]:px-2.5 **:[[cmdk-group-heading]]:pt-2 **:[[cmdk-group-heading]]:pb-1 **:[[cmdk-group-heading]]:text-xs **:[[cmdk-group-heading]]:text-muted";

/** The review may have moved on while the palette was open, so a command runs as it is now, or not at all. */
const asItIsNow =
  ({ label, group }: Command) =>
  () =>
    listCommands()
      .find((each) => each.label === label && each.group === group && !each.disabled)
      ?.run();

function useNumbered(text: string) {
  const number = /^#?(\d{1,15})$/.exec(text.trim())?.[1];
  const { data, isLoading, isError } = useQuery({
    queryKey: ["numbered", number],
    queryFn: () => readJson<QueuePage>(`queue?${new URLSearchParams({ view: "all", q: `#${number}` })}`),
    enabled: number !== undefined,
  });
  const absent = isError ? "The server did not answer." : `There is no review #${number} that you may see.`;
  return {
    review: data?.items.find((item) => item.number === Number(number)),
    nothing: isLoading ? "Looking…" : number ? absent : "No command matches.",
  };
}

interface PaletteProps {
  places: Place[];
  text: string;
  onText: (text: string) => void;
  onClose: () => void;
}

export function Palette({ places, text, onText, onClose }: PaletteProps) {
  const router = useRouter();
  const { setTheme } = useTheme();
  const [{ opener, offered }] = useState(() => ({ opener: document.activeElement, offered: listCommands() }));
  const { review, nothing } = useNumbered(text);

  const commands: Command[] = [
    ...offered.filter(({ disabled }) => !disabled).map((command) => ({ ...command, run: asItIsNow(command) })),
    ...[...places, { href: "/account", label: "Account" }].map(
      ({ href, label }): Command => ({ label, group: "Go to", run: () => router.push(href) }),
    ),
    ...["light", "dark", "system"].map(
      (theme): Command => ({ label: `Use the ${theme} theme`, group: "Preferences", run: () => setTheme(theme) }),
    ),
  ];
  const words = text.toLowerCase().split(" ");
  const matching = commands.filter(({ label, group }) =>
    words.every((word) => `${label} ${group}`.toLowerCase().includes(word)),
  );

  // It runs once the palette has given the focus back, since it may want the focus itself.
  const chosen = useRef<(() => void) | null>(null);
  const choose = (run: () => void) => () => {
    chosen.current = run;
    onClose();
  };

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 bg-black/45" />
        <Dialog.Content
          aria-describedby={undefined}
          className="fixed inset-x-3 top-3 z-40 mx-auto max-w-xl overflow-hidden rounded-xl border bg-surface shadow-2xl sm:top-[14vh]"
          onCloseAutoFocus={() => {
            if (opener instanceof HTMLElement) opener.focus();
            chosen.current?.();
          }}
        >
          <Dialog.Title className="sr-only">Commands</Dialog.Title>
          <Menu label="Command, or number of a review" shouldFilter={false} vimBindings={false} loop>
            <Menu.Input
              autoFocus
              value={text}
              onValueChange={onText}
              placeholder="Type a command, or the number of a review"
              className="h-12 w-full border-b px-4 text-base outline-none placeholder:text-muted"
            />
            <Menu.List label="Commands" className="max-h-[min(24rem,60dvh)] scroll-py-8 overflow-y-auto p-1.5">
              {review && (
                <Menu.Item
                  value={review.id}
                  className={ITEM}
                  onSelect={choose(() => router.push(`/reviews/${review.id}`))}
                >
                  <span className="text-muted tabular-nums">#{review.number}</span>
                  <span className="mr-auto truncate font-medium">
                    <ReviewTitle review={review} />
                  </span>
                  <StatusLabel review={review} />
                </Menu.Item>
              )}
              {GROUPS.filter((group) => matching.some((command) => command.group === group)).map((group) => (
                <Menu.Group key={group} heading={group} className={GROUP}>
                  {matching
                    .filter((command) => command.group === group)
                    .map(({ label, key, run }) => (
                      <Menu.Item key={label} value={`${group} ${label}`} className={ITEM} onSelect={choose(run)}>
                        {label}
                        {key && <KeyHint of={key} className="ml-auto" />}
                      </Menu.Item>
                    ))}
                </Menu.Group>
              ))}
              {!review && !matching.length && (
                <Menu.Item disabled value="nothing" className="py-6 text-center text-muted">
                  {nothing}
                </Menu.Item>
              )}
            </Menu.List>
          </Menu>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
