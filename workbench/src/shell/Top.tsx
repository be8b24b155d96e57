import { useState } from "preact/hooks";
import { language, t } from "../i18n";
import { isUnsaved, source } from "../store";
import { chosen, openFiles } from "../store/files";
import { pane } from "../store/panes";
import { Button, FileButton, Segments } from "../ui/controls";
import { Icon } from "../ui/icons";
import { Examples, Shelf } from "./Library";
import { Share } from "./Share";
import { isDark, toggleTheme } from "./theme";

const DIALOGS = { Examples, Shelf, Share };

export function Top() {
  const [shown, show] = useState<keyof typeof DIALOGS>();
  const Shown = shown && DIALOGS[shown];
  const isChinese = language.value === "zh";
  return (
    <header class="top">
      <h1>
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <path d="M13 4.06a8 8 0 0 1 6.94 6.94" style="stroke: var(--series-1)" />
          <path d="M19.94 13a8 8 0 0 1-4.2 6.07" style="stroke: var(--series-2)" />
          <path d="M13.9 19.77a8 8 0 1 1-2.9-15.71" style="stroke: var(--series-0)" />
        </svg>
        <span>oddsmith</span>
      </h1>
      <button type="button" class="file" title={t("Your work")} onClick={() => show("Shelf")}>
        <span class="file-name">{source.value.main}</span>
        <Icon name="down" />
      </button>
      {isUnsaved.value && (
        <span class="unsaved" role="alert">
          {t("This browser cannot keep your work. Download it before you leave.")}
        </span>
      )}
      <div class="panes narrow-only">
        <Segments
          label={t("Pane")}
          value={pane.value}
          onChange={(value) => (pane.value = value === "rules" ? value : "answer")}
          options={[
            ["answer", t("Answer")],
            ["rules", t("Rules")],
          ]}
        />
      </div>
      <div class="actions">
        <Button icon="examples" look="quiet" onClick={() => show("Examples")}>
          {t("Examples")}
        </Button>
        <FileButton look="quiet" onFiles={(files) => openFiles(chosen(files))}>
          {t("Open")}
        </FileButton>
        <Button icon="share" look="primary" onClick={() => show("Share")}>
          {t("Share")}
        </Button>
      </div>
      <div class="settings">
        <Button
          look="quiet"
          lang={isChinese ? "en" : "zh-Hans"}
          onClick={() => (language.value = isChinese ? "en" : "zh")}
        >
          {isChinese ? "EN" : "中文"}
        </Button>
        <Button
          icon={isDark.value ? "sun" : "moon"}
          look="quiet"
          label={isDark.value ? t("Light theme") : t("Dark theme")}
          onClick={toggleTheme}
        />
      </div>
      {Shown && <Shown onClose={() => show(undefined)} />}
    </header>
  );
}
