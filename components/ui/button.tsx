import { LoaderCircle } from "lucide-react";
import Link from "next/link";
import type { ComponentProps } from "react";
import { cn } from "./cn";

const VARIANTS = {
  primary: "border-ink bg-ink text-surface hover:bg-ink/85",
  secondary: "border-control/45 bg-surface text-ink shadow-xs hover:bg-subtle",
  ghost: "border-transparent text-muted hover:bg-selected hover:text-ink",
  danger: "border-danger bg-danger text-surface hover:bg-danger/90",
};

const SIZES = {
  sm: "h-7 gap-1.5 px-2 text-xs [&_svg]:size-3.5",
  md: "h-8 gap-1.5 px-3 text-sm max-md:h-11 [&_svg]:size-4",
  icon: "size-8 max-md:size-11 [&_svg]:size-4",
};

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  className?: string;
}

export const buttonClass = ({ variant = "secondary", size = "md", className }: Look = {}): string =>
  cn(
    "inline-flex shrink-0 items-center justify-center rounded-md border font-medium whitespace-nowrap select-none",
    "disabled:pointer-events-none disabled:opacity-50 [&_svg]:shrink-0",
    VARIANTS[variant],
    SIZES[size],
    className,
  );

/** `pending` shows that the work is under way, and takes no second press. */
export function Button({
  variant,
  size,
  className,
  pending = false,
  disabled,
  children,
  ...props
}: ComponentProps<"button"> & Look & { pending?: boolean }) {
  return (
    <button
      type="button"
      disabled={disabled || pending}
      className={buttonClass({ variant, size, className })}
      {...props}
    >
      {pending && <LoaderCircle aria-hidden className="motion-safe:animate-spin" />}
      {children}
    </button>
  );
}

export function ButtonLink({ variant, size, className, ...props }: ComponentProps<typeof Link> & Look) {
  return <Link prefetch={false} className={buttonClass({ variant, size, className })} {...props} />;
}
