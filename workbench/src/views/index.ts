import { bestPlayViews } from "./best-play";
import { gamesView } from "./games";
import { pageView } from "./page";
import { tableViews } from "./tables";
import type { View } from "./view";

/** In the order of their tabs. Those that need no file come last. */
export const views: View[] = [...bestPlayViews, ...tableViews, pageView, gamesView];
