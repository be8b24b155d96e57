import type { ComponentType } from "preact";
import type { Phrase } from "../i18n";
import type { Outline } from "../store/reading";

/**
 * A tab of the workbench. Its component keeps what is typed with `field`, asks with `useAnswer`,
 * and draws inside `Answered`.
 */
export interface View {
  /** Its name in links, which never changes. */
  id: string;
  title: Phrase;
  /** The question that it answers, which stands above it. */
  question: Phrase;
  /** Whether it has anything to say of a file. Without this it needs no file, and is always there. */
  fits?: (outline: Outline) => boolean;
  /** Whether a file opens on it, and not on the first view that fits. */
  leads?: (outline: Outline) => boolean;
  Component: ComponentType;
}
