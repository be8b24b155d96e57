// What is in sight, which is no part of the work.
import { signal } from "@preact/signals";
import type { Place } from "../engine/protocol";
import { remembered } from "./local";

/** The pane that a narrow screen shows. */
export const pane = signal<"answer" | "rules">("answer");

export const rulesAs = remembered("rules", ["text", "grid"], "text");

/** The file in the editor, if not the main one. */
export const editing = signal<string | undefined>(undefined);

/** A place that the editor is yet to go to. */
export const sought = signal<Place | undefined>(undefined);

export function reveal(place: Place) {
  pane.value = "rules";
  rulesAs.value = "text";
  editing.value = place.file ?? undefined;
  sought.value = place;
}
