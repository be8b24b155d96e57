// The examples, and the work that this browser keeps.
import { useEffect } from "preact/hooks";
import { language, t, type Phrase } from "../i18n";
import { zhExamples } from "../i18n/zh-examples";
import { discard, open, refreshShelf, shelf, work } from "../store";
import { examples, workOf, type Example } from "../store/examples";
import { chosen, openFiles } from "../store/files";
import { newSource, newWork, type Work } from "../store/work";
import { Button, Dialog, FileButton } from "../ui/controls";

const KINDS: [Example["kind"], Phrase][] = [
  ["tables", "Hit, loot and gacha tables"],
  ["plan", "Plans for one player"],
  ["duel", "Duels of two"],
  ["game", "Games without chance"],
];

const BLANK = `[tables.loot]
rows = [
  { outcome = "common", weight = 9 },
  { outcome = "rare",   weight = 1 },
]
`;

export function Examples({ onClose }: { onClose: () => void }) {
  const about = ({ name, about }: Example) =>
    (language.value === "zh" && zhExamples[name]) || about;
  return (
    <Dialog title={t("Examples")} onClose={onClose}>
      <p class="faint">{t("What you have open stays under its name at the top.")}</p>
      {KINDS.map(([kind, title]) => {
        const all = examples.filter((example) => example.kind === kind);
        return (
          all.length > 0 && (
            <section>
              <h3>{t(title)}</h3>
              <div class="gallery">
                {all.map((example) => (
                  <button
                    type="button"
                    data-example={example.name}
                    onClick={() => (open(workOf(example)), onClose())}
                  >
                    <b>{example.name}</b>
                    <span>{about(example)}</span>
                  </button>
                ))}
              </div>
            </section>
          )
        );
      })}
    </Dialog>
  );
}

export function Shelf({ onClose }: { onClose: () => void }) {
  useEffect(() => void refreshShelf(), []);
  const now = work.value;
  const when = ({ updated }: Work) =>
    new Date(updated).toLocaleString(language.value, { dateStyle: "medium", timeStyle: "short" });

  function startAfresh() {
    open(newWork(newSource("rules.toml", [{ name: "rules.toml", content: BLANK }])));
    onClose();
  }

  return (
    <Dialog title={t("Your work")} onClose={onClose}>
      <p class="faint">{t("It is kept in this browser, and is sent nowhere.")}</p>
      <ul class="shelf">
        {[now, ...shelf.value.filter(({ id }) => id !== now.id)].map((kept) => (
          <li key={kept.id}>
            <button type="button" onClick={() => (open(kept), onClose())}>
              <b>{kept.source.main}</b>
              <span class="faint">{kept === now ? t("Open now") : when(kept)}</span>
            </button>
            {kept !== now && (
              <Button
                icon="trash"
                look="quiet"
                label={t("Delete {name}", { name: kept.source.main })}
                onClick={() => (discard(kept), onClose())}
              />
            )}
          </li>
        ))}
      </ul>
      <div class="row">
        <Button icon="plus" onClick={startAfresh}>
          {t("New file")}
        </Button>
        <FileButton isFolder onFiles={(files) => (openFiles(chosen(files)), onClose())}>
          {t("Open a folder")}
        </FileButton>
      </div>
    </Dialog>
  );
}
