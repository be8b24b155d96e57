import { useSignalEffect } from "@preact/signals";
import { useState } from "preact/hooks";
import { language, t } from "../i18n";
import { Rules } from "../rules/Rules";
import { Scenario } from "../rules/Scenario";
import { source, work, workId } from "../store";
import { chosen, dropped, openFiles, openLog } from "../store/files";
import { pane } from "../store/panes";
import { Reader } from "../store/reading";
import { dismiss, toasts } from "../store/toasts";
import { isSheet } from "../store/work";
import { Button } from "../ui/controls";
import { Top } from "./Top";
import { Views } from "./Views";

export function App() {
  const [isDragging, setIsDragging] = useState(false);
  useSignalEffect(() => {
    document.documentElement.lang = language.value === "zh" ? "zh-Hans" : "en";
    document.title = `${source.value.main} · oddsmith`;
  });

  function onDragOver(event: DragEvent) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setIsDragging(true);
  }

  function onDrop(event: DragEvent) {
    const transfer = event.dataTransfer;
    setIsDragging(false);
    if (!transfer?.types.includes("Files")) return;
    // The editor would take the file's text for its own.
    event.preventDefault();
    event.stopPropagation();
    const files = [...transfer.files];
    if (
      work.value.view === "audit" &&
      files.length === 1 &&
      files.every(({ name }) => isSheet(name))
    ) {
      openLog(chosen(files));
    } else openFiles(dropped(transfer));
  }

  return (
    <div
      class="app"
      data-pane={pane.value}
      onDragOver={onDragOver}
      onDragLeave={(event) => event.relatedTarget ?? setIsDragging(false)}
      onDropCapture={onDrop}
    >
      <Reader />
      <Top />
      <Views />
      <Scenario key={workId.value} />
      <Rules key={`rules ${workId.value}`} />
      {isDragging && (
        <div class="drop">
          {work.peek().view === "audit"
            ? t("Drop a log to audit it")
            : t("Drop files to open them")}
        </div>
      )}
      <Toasts />
    </div>
  );
}

function Toasts() {
  return (
    <div class="toasts" aria-live="polite">
      {toasts.value.map((toast) => (
        <div class="toast" role={toast.isProblem ? "alert" : undefined}>
          <span>{toast.text}</span>
          {toast.action && (
            <Button look="quiet" onClick={() => (dismiss(toast), toast.action?.run())}>
              {toast.action.label}
            </Button>
          )}
          <Button icon="close" look="quiet" label={t("Close")} onClick={() => dismiss(toast)} />
        </div>
      ))}
    </div>
  );
}
