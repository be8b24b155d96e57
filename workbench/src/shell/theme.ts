import { computed, effect, signal } from "@preact/signals";
import { remembered } from "../store/local";

const query = matchMedia("(prefers-color-scheme: dark)");
const prefersDark = signal(query.matches);
query.onchange = () => (prefersDark.value = query.matches);

const chosen = remembered("theme", ["system", "light", "dark"], "system");

export const isDark = computed(() =>
  chosen.value === "system" ? prefersDark.value : chosen.value === "dark",
);

/** Going back to the system's theme follows the system again. */
export function toggleTheme() {
  const other = isDark.value ? "light" : "dark";
  chosen.value = isDark.value === prefersDark.value ? other : "system";
}

effect(() => void (document.documentElement.dataset.theme = isDark.value ? "dark" : "light"));
