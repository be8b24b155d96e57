import { useEffect, useState } from "preact/hooks";
import { ask } from "../engine/answer";
import { lanes } from "../engine/lane";
import type { Failure } from "../engine/protocol";
import { t } from "../i18n";
import { work } from "../store";
import { linkTo, LONGEST_LINK } from "../store/link";
import { baseName, stemOf } from "../store/work";
import { Button, CopyButton, Dialog, ShowMore } from "../ui/controls";
import { download } from "../ui/download";
import { Problem } from "../ui/Problem";

export function Share({ onClose }: { onClose: () => void }) {
  const { source } = work.value;
  const [link, setLink] = useState("");
  const [limit, setLimit] = useState(12);
  const [failure, setFailure] = useState<Failure>();
  useEffect(() => void linkTo(work.value).then(setLink, () => setLink("")), []);

  async function saveExport() {
    const exported = await ask("export", { source }, lanes.reading);
    if ("failure" in exported) setFailure(exported.failure);
    else download(`${stemOf(source)}.toml`, exported.data.toml);
  }

  return (
    <Dialog title={t("Share")} onClose={onClose}>
      <section>
        <h3>{t("A link")}</h3>
        {link.length > LONGEST_LINK ? (
          <p role="alert">{t("These files are too large for a link. Send the files instead.")}</p>
        ) : (
          <div class="row link-row">
            <input
              class="formula"
              aria-label={t("A link")}
              readOnly
              value={link}
              onFocus={(event) => event.currentTarget.select()}
            />
            <CopyButton text={link} label={t("Copy the link")} />
          </div>
        )}
        <p class="faint">
          {t("The link itself holds the rules, the scenario and the view. No server sees them.")}{" "}
          {location.protocol === "file:" &&
            t(
              "This page is on your disk, so others must put their own copy's address before the #.",
            )}
        </p>
      </section>
      <section>
        <h3>{t("The files")}</h3>
        <div class="row">
          {source.files.slice(0, limit).map(({ name, content }) => (
            <Button icon="download" onClick={() => download(baseName(name), content as BlobPart)}>
              {name}
            </Button>
          ))}
          <ShowMore length={source.files.length} limit={limit} onLimit={setLimit} />
        </div>
      </section>
      <section>
        <h3>{t("For the game")}</h3>
        <p class="faint">{t("One TOML file, with sheets and includes folded in.")}</p>
        <div class="row">
          <Button icon="download" onClick={() => void saveExport()}>
            {t("Export TOML")}
          </Button>
        </div>
        {failure && <Problem failure={failure} />}
      </section>
    </Dialog>
  );
}
