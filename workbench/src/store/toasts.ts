import { signal } from "@preact/signals";

export interface Toast {
  text: string;
  /** A problem stays until it is dismissed. */
  isProblem?: boolean;
  action?: { label: string; run: () => void };
}

export const toasts = signal<Toast[]>([]);

export function dismiss(toast: Toast) {
  toasts.value = toasts.value.filter((other) => other !== toast);
}

export function say(toast: Toast) {
  toasts.value = [...toasts.value.filter(({ text }) => text !== toast.text).slice(-2), toast];
  if (!toast.isProblem) setTimeout(() => dismiss(toast), toast.action ? 10_000 : 3500);
}
