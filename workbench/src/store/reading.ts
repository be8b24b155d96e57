// What the library has made of the open file.
import { computed, signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { choices, source, workId } from ".";
import { useAnswer, type Answer } from "../engine/answer";
import type { Data } from "../engine/jobs";
import { lanes } from "../engine/lane";

export type Outline = Data<"read">;

export const reading = signal<Answer<"read"> | undefined>(undefined);

/** The outline of the open work's last text that could be read. */
export const outline = computed<Outline | undefined>(() => {
  const last = reading.value?.last;
  return last?.input.work === workId.value ? last.data : undefined;
});

/** The chosen table. */
export const table = computed(() => {
  const tables = outline.value?.tables;
  return tables?.find(({ name }) => name === choices.value.table) ?? tables?.[0];
});

/** The chosen table, and all that it may roll. */
export const reached = computed(() => {
  const byName = new Map(outline.value?.tables.map((one) => [one.name, one]));
  const all = new Set(table.value ? [table.value] : []);
  for (const { rows } of all) {
    for (const next of rows.flatMap(({ rolls }) => byName.get(rolls ?? "") ?? [])) all.add(next);
  }
  return [...all];
});

/** Keeps `reading` up to date. It draws nothing. */
export function Reader() {
  const answer = useAnswer("read", { source: source.value, work: workId.value }, lanes.reading);
  useLayoutEffect(() => void (reading.value = answer));
  return null;
}
