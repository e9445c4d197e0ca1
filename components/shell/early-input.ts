/**
 * A page is drawn before its scripts have loaded, and React does not hear what a person does in between. This keeps
 * those clicks and entries, and gives each to React once it listens there. It runs from the page's head as text, so it
 * can use nothing from outside itself.
 */
export function keepEarlyInput(): void {
  type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;
  const entries = new Map<Control, { value: string; checked: boolean }>();
  // Only the last press is kept, so one that is repeated out of impatience counts once.
  let pressed: HTMLButtonElement | null = null;
  let timer: number | undefined;

  /** `InputListener` cancels this event, which reaches it only from a part of the page that has hydrated. */
  const isDeaf = (element: Element) =>
    element.closest("[data-input-listener]") !== null &&
    element.dispatchEvent(new Event("touchcancel", { bubbles: true, cancelable: true }));

  function enter(control: Control, value: string, checked: boolean) {
    if (control instanceof HTMLInputElement && (control.type === "checkbox" || control.type === "radio")) {
      if (control.type === "radio" && !control.checked) return;
      control.checked = !checked;
      return control.click();
    }
    if (control.type !== "file") {
      // React reports a change only when the value differs from the last that was assigned to the element.
      control.value = value ? "" : " ";
      Reflect.set(Object.getPrototypeOf(control), "value", value, control);
    }
    control.dispatchEvent(new Event(control.matches("select, [type=file]") ? "change" : "input", { bubbles: true }));
  }

  function deliver() {
    clearTimeout(timer);
    for (const [control, { value, checked }] of entries) {
      if (control.isConnected && isDeaf(control)) continue;
      entries.delete(control);
      if (control.isConnected) enter(control, value, checked);
    }
    const button = pressed;
    if (button && (!button.isConnected || (entries.size === 0 && !isDeaf(button)))) {
      pressed = null;
      if (button.isConnected) button.click();
    }
    document.documentElement.toggleAttribute("data-press-kept", pressed !== null);
    if (pressed || entries.size > 0) timer = window.setTimeout(deliver, 16);
  }

  function keepPress(event: MouseEvent) {
    const target = event.target instanceof Element ? event.target.closest("button, a") : null;
    if (!event.isTrusted || !target) return;
    pressed = null;
    if (target instanceof HTMLButtonElement && isDeaf(target)) {
      event.preventDefault();
      event.stopImmediatePropagation();
      pressed = target;
    }
    deliver();
  }

  function keepEntry({ target }: Event) {
    if (!(target instanceof Element && target.matches("input, textarea, select"))) return;
    const control = target as Control;
    if (!isDeaf(control)) return void entries.delete(control);
    // What is typed after a press was not meant to be sent by it.
    pressed = null;
    entries.set(control, { value: control.value, checked: "checked" in control && control.checked });
    deliver();
  }

  addEventListener("click", keepPress, true);
  addEventListener("input", keepEntry, true);
}
