// A refusal names the options that may cure it. Here they become buttons.
import type { ComponentChildren } from "preact";
import type { Failure, SheetOptions } from "../engine/protocol";
import { t, type Phrase } from "../i18n";
import { choices, choose, readSheetAs, source } from "../store";
import { addInclude } from "../store/files";
import { pane } from "../store/panes";
import { outline, reading } from "../store/reading";
import { isSameChoices, isSheet, LIMITS, valueOf, withPair } from "../store/work";
import { Button, FileButton, TextField } from "./controls";

export const LAYOUTS: [string, Phrase][] = [
  ["long", "A row for each outcome"],
  ["wide", "Numbered columns"],
  ["packed", "Entries packed in a cell"],
  ["matrix", "Outcomes across the top"],
  ["matrix-by-column", "Tables across the top"],
];

/** The ways to read a sheet that a refusal suggests. */
function readings({ options = [] }: Failure, sheet: SheetOptions): [string, SheetOptions][] {
  const all = options.flatMap(({ name: key, value }): [string, SheetOptions][] => {
    if (key === "outOf") {
      return [
        [t("They are percent"), { outOf: "100" }],
        [t("They are per thousand"), { outOf: "1000" }],
        [t("They are per ten thousand"), { outOf: "10000" }],
      ];
    }
    if (value === null) return [];
    if (key === "mode" && value === "weights") return [[t("They are weights"), { mode: value }]];
    if (key === "headerRow" && value === "0")
      return [[t("It has no header"), { headerRow: value }]];
    const layout = key === "layout" && LAYOUTS.find(([name]) => name === value);
    if (layout) return [[t(layout[1]), { layout: value }]];
    if (key === "mode" || key === "encoding") {
      return [[t("Read it as {way}", { way: value }), { [key]: value }]];
    }
    const [, column, header] = /^(\w+)=(.*)$/s.exec(value) ?? [];
    if (key !== "column" || !column || header === undefined || header === "HEADER") return [];
    const words = header
      ? t("Read {column} from {header}", { column, header })
      : t("Read no {column}", { column });
    return [[words, { column: withPair(sheet.column ?? [], column, header) }]];
  });
  return [...new Map(all)];
}

export function LimitField({ name }: { name: string }) {
  const { limits } = choices.value;
  const [label, usual] = {
    maxStates: [t("Most states"), "2e7"],
    maxWork: [t("Most steps of work"), "2e10"],
  }[name] ?? [t("Most bytes"), "1e9"];
  return (
    <TextField
      label={label ?? name}
      placeholder={usual}
      value={valueOf(limits, name) ?? ""}
      onChange={(value) => choose({ limits: withPair(limits, name, value || undefined) })}
    />
  );
}

/** An edit may take away a stat, a variable or a buff that was chosen, and its control with it. */
function Forget() {
  const { stats = [], variables = [], buffs = [] } = outline.value ?? {};
  const now = choices.value;
  // A duel's own names, such as `foe.hp`, are not in the outline.
  const has = (all: { name: string }[], name: string) =>
    name.includes(".") || all.some((one) => one.name === name);
  const kept = {
    set: now.set.filter(([name]) => has(stats, name)),
    at: now.at.filter(([name]) => has(variables, name)),
    buffs: now.buffs.filter((name) => has(buffs, name)),
  };
  if (reading.value?.state !== "done" || isSameChoices(now, { ...now, ...kept })) return null;
  return <Button onClick={() => choose(kept)}>{t("Forget what the file no longer has")}</Button>;
}

export function Cures({ failure, children }: { failure: Failure; children?: ComponentChildren }) {
  const { missing, options = [] } = failure;
  const { sheet, main } = source.value;
  const isUnread = isSheet(main) && reading.value?.state === "failed";
  const limits = LIMITS.filter((limit) => options.some(({ name }) => name === limit));
  return (
    <div class="cures">
      {children}
      <Forget />
      {missing !== undefined && (
        <FileButton look="primary" onFiles={(files) => addInclude(missing, files)}>
          {t("Add {name}", { name: missing })}
        </FileButton>
      )}
      {isUnread &&
        readings(failure, sheet).map(([words, options]) => (
          <Button onClick={() => readSheetAs({ ...sheet, ...options })}>{words}</Button>
        ))}
      {isUnread && (
        <span class="narrow-only">
          <Button onClick={() => (pane.value = "rules")}>{t("How to read the sheet")}</Button>
        </span>
      )}
      {limits.map((name) => (
        <LimitField name={name} />
      ))}
    </div>
  );
}
