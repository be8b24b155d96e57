// A refusal names the options that may cure it. Here they become buttons.
import type { Failure, SheetOptions } from "../engine/protocol";
import { t } from "../i18n";
import { choices, choose, readSheetAs, source } from "../store";
import { addInclude } from "../store/files";
import { pane } from "../store/panes";
import { reading } from "../store/reading";
import { isSheet, LIMITS, valueOf, withPair } from "../store/work";
import { Button, FileButton, TextField } from "./controls";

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
    if (key === "mode" || key === "layout" || key === "encoding") {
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

export function Cures({ failure }: { failure: Failure }) {
  const { missing, options = [] } = failure;
  const { sheet, main } = source.value;
  const isUnread = isSheet(main) && reading.value?.state === "failed";
  const limits = LIMITS.filter((limit) => options.some(({ name }) => name === limit));
  return (
    <div class="cures">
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
