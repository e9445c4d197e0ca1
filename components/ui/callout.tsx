import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";
import { TONE_FILL, TONE_TEXT, type Tone } from "./tone";

const ICONS = { neutral: Info, info: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

interface CalloutProps extends Omit<ComponentProps<"div">, "title"> {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
}

/** Give it `role="alert"` or `role="status"` when it appears in answer to something that the user did. */
export function Callout({ tone = "neutral", title, action, className, children, ...props }: CalloutProps) {
  const Icon = ICONS[tone];
  return (
    <div
      className={cn("flex items-start gap-2.5 rounded-lg border px-3 py-2.5", TONE_FILL[tone], className)}
      {...props}
    >
      <Icon aria-hidden className={cn("mt-0.5 size-4 shrink-0", TONE_TEXT[tone])} />
      <div className="min-w-0 flex-1 space-y-1 wrap-anywhere">
        {title && <div className="font-medium">{title}</div>}
        {children && <div className="space-y-1.5">{children}</div>}
      </div>
      {action && <div className="-my-1 shrink-0">{action}</div>}
    </div>
  );
}
