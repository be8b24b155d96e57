// The pane that holds the files: as text, as a grid or as a sheet, with what is wrong in them.
import { useMemo } from "preact/hooks";
import { useAnswer, useLasting } from "../engine/answer";
import { lanes } from "../engine/lane";
import type { Failure } from "../engine/protocol";
import { t } from "../i18n";
import { readSheetAs, source, update } from "../store";
import { editing, rulesAs } from "../store/panes";
import { outline, reading } from "../store/reading";
import { contentOf, isSheet, newSource, NO_CHOICES } from "../store/work";
import { Button, Segments, Select } from "../ui/controls";
import { Icon } from "../ui/icons";
import { cureOf, inControls, PlaceLink, Prose } from "../ui/Problem";
import { Editor, type Remark } from "./Editor";
import { Grid } from "./Grid";
import { Sheet } from "./Sheet";

const MOST_REMARKS = 100;

function errorsOf(failure: Failure): Remark[] {
  const all = [failure, ...(failure.others ?? [])];
  return all.map((one) => ({
    severity: "error",
    text: one.reason,
    cure: cureOf(one),
    place: one.place,
  }));
}

/** The errors of the source as it stands, or else its findings, which wait for a pause in typing. */
function useRemarks() {
  const { state, failure, last, input } = reading.value ?? {};
  const isCurrent = input?.source.stamp === source.value.stamp;
  const isSettled = useLasting(isCurrent && state === "done", 500);
  const check = useAnswer(
    "check",
    isSettled && last ? { source: last.input.source } : null,
    lanes.checks,
  );
  const findings = check.state === "done" ? check.last?.data.findings : undefined;
  const remarks = useMemo((): Remark[] | undefined => {
    if (!isCurrent || state === "working") return undefined;
    if (failure) return errorsOf(failure);
    if (check.failure)
      return errorsOf(check.failure).map((one) => ({ ...one, severity: "warning" }));
    return (findings ?? []).map(({ message, hint, accept, file, line, column }) => ({
      severity: "warning",
      text: message,
      cure: [hint, accept].filter(Boolean).join("; "),
      place: { file, line: line ?? undefined, column: column ?? undefined },
    }));
  }, [isCurrent, state, failure, findings, check.failure]);
  return { remarks, check };
}

function Remarks({ remarks = [], check }: ReturnType<typeof useRemarks>) {
  const isSlow = useLasting(check.state === "working", 2000);
  const readings = reading.value?.state === "done" ? (outline.value?.readings ?? []) : [];
  return (
    <div class="findings" role="status" aria-label={t("Errors and findings")}>
      {remarks.slice(0, MOST_REMARKS).map(({ severity, text, cure, place }) => (
        <div class={severity}>
          <Icon name="warning" />
          <p>
            <Prose text={text} /> <PlaceLink place={place} />
            {cure && (
              <small>
                <Prose text={cure} />
              </small>
            )}
          </p>
        </div>
      ))}
      {remarks.length === 0 && (
        <div class={check.state === "done" ? "clear" : "faint"}>
          {check.state === "done" && <Icon name="check" />}
          {check.state === "done"
            ? t("No mistakes found")
            : check.state === "stopped"
              ? t("Stopped.")
              : t("Checking…")}
          {isSlow && (
            <button type="button" class="link" onClick={check.stop}>
              {t("Stop checking")}
            </button>
          )}
        </div>
      )}
      {readings.slice(0, MOST_REMARKS).map((note) => (
        <p class="faint">
          <Prose text={inControls(note, () => false)} />
        </p>
      ))}
    </div>
  );
}

export function Rules() {
  const { main, files } = source.value;
  const name = files.find((file) => file.name === editing.value)?.name ?? main;
  const text = contentOf(source.value, name);
  const isGrid = rulesAs.value === "grid" && !(isSheet(main) && reading.value?.failure);
  const found = useRemarks();
  return (
    <section class="rules" aria-label={t("Rules")}>
      <header>
        <h2>{t("Rules")}</h2>
        {files.length > 1 && !isGrid && (
          <Select
            label={t("File")}
            value={name}
            options={files.map((file) => file.name)}
            onChange={(chosen) => (editing.value = chosen)}
          />
        )}
        <Segments
          label={t("Show the rules as")}
          value={isGrid ? "grid" : "text"}
          onChange={(value) => (rulesAs.value = value === "grid" ? value : "text")}
          options={[
            ["text", isSheet(name) ? t("Sheet") : t("Text")],
            ["grid", t("Grid")],
          ]}
        />
      </header>
      {isGrid && <Grid />}
      {/* It stays while the grid is shown, so that what is done there can be undone here. */}
      <div class="file-body" hidden={isGrid}>
        {name !== main && (
          <div class="banner">
            <p>{t("Questions start from {name}.", { name: main })}</p>
            <Button onClick={() => update({ source: newSource(name, files), choices: NO_CHOICES })}>
              {t("Start from this file")}
            </Button>
          </div>
        )}
        {typeof text === "string" ? (
          <Editor key={name} name={name} text={text} remarks={found.remarks} />
        ) : name === main && isSheet(name) ? (
          <Sheet source={source.value} onChange={readSheetAs} />
        ) : (
          <p class="grid faint">
            {t("This file is no text to edit. The grid shows what was read from it.")}
          </p>
        )}
      </div>
      <Remarks {...found} />
    </section>
  );
}
