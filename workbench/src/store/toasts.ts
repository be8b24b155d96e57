import { signal } from "@preact/signals";

export interface Toast {
  text: string;
  isProblem?: boolean;
  action?: { label: string; run: () => void };
}

export const toasts = signal<Toast[]>([]);

export function dismiss(toast: Toast) {
  toasts.value = toasts.value.filter((other) => other !== toast);
}

/** A problem, or an offer to undo, stays until it is dismissed or three newer ones come. */
export function say(toast: Toast) {
  toasts.value = [...toasts.value.filter(({ text }) => text !== toast.text).slice(-2), toast];
  if (!toast.isProblem && !toast.action) setTimeout(() => dismiss(toast), 3500);
}
