// The open file's names, as the views show them and as formulas spell them.
import { computed } from "@preact/signals";
import type { OutlineRow } from "oddsmith/unstable";
import { t } from "../../i18n";
import { outline, reached, type Outline } from "../../store/reading";
import { TextField } from "../../ui/controls";
import { Swatch } from "../../ui/figures";
import { colorOf } from "./colors";

export function hasCell({ tables }: Outline, key: keyof OutlineRow["cells"]): boolean {
  return tables.some(({ rows }) => rows.some(({ cells }) => cells[key]));
}

/** The outcomes that the chosen table can give, with their labels. */
export const outcomes = computed(() => {
  const all = new Map<string, string>();
  for (const { outcome, label } of reached.value.flatMap(({ rows }) => rows)) {
    if (outcome !== null) all.set(outcome, label ?? all.get(outcome) ?? outcome);
  }
  return all;
});

/** A name as a formula spells it. */
export function spelled(name: string): string {
  const isPlain = /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) && !/^(and|or|not|true|false)$/.test(name);
  return isPlain ? name : name.includes('"') ? `'${name}'` : `"${name}"`;
}

/** `got(sword)` and the like, for the first outcomes. */
export function calls(name: string): string[] {
  return [...outcomes.value.keys()].slice(0, 100).map((outcome) => `${name}(${spelled(outcome)})`);
}

export const goals = () => calls("got").map((got) => `${got} >= 1`);

export function GoalField(props: { value: string; onChange: (goal: string) => void }) {
  return <TextField label={t("Until")} size="wide" suggestions={goals()} {...props} />;
}

/** Those of `damage` and `value` that the file has. */
export function amounts(): string[] {
  const read = outline.value;
  return (["damage", "value"] as const).filter((key) => read && hasCell(read, key));
}

/** A field that is empty is an option that is left out. */
export const given = (text: string) => text.trim() || undefined;

export function OutcomeName({ outcome, label }: { outcome: string | null; label?: string | null }) {
  return (
    <>
      <Swatch color={colorOf(outcome)} />
      {outcome === null ? <i>{t("nothing")}</i> : (label ?? outcomes.value.get(outcome) ?? outcome)}
    </>
  );
}
