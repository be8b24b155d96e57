import { computed } from "@preact/signals";
import { colorAt, NOTHING_COLOR } from "../../charts/scale";
import { outline, table } from "../../store/reading";

/** Outcomes and sub-tables in the order of their rows, the chosen table's first. */
const places = computed(() => {
  const tables = [table.value, ...(outline.value?.tables ?? [])];
  const names = tables.flatMap((one) => one?.rows.map((row) => row.outcome ?? row.rolls) ?? []);
  return new Map([...new Set(names)].map((name, place) => [name, place]));
});

/** An outcome has one colour in every view. */
export function colorOf(name: string | null): string {
  const place = name === null ? undefined : places.value.get(name);
  return place === undefined ? NOTHING_COLOR : colorAt(place);
}
