// The command that gives an answer, and its downloads.
import { useEffect, useState } from "preact/hooks";
import { askForm, useLasting, type Answer } from "../engine/answer";
import type { Input, JobName } from "../engine/jobs";
import type { Form, Outcome } from "../engine/protocol";
import { t } from "../i18n";
import { say } from "../store/toasts";
import { Button, CopyButton } from "./controls";
import { download, rasterize } from "./download";
import { SLOW_MS, Working } from "./Working";

const FILES: Record<Form, [label: string, ending: string]> = {
  csv: ["CSV", ".csv"],
  svg: ["SVG", ".svg"],
  png: ["PNG", ".png"],
  html: ["HTML", ".html"],
  policy: ["CSV", "-policy.csv"],
};

interface Props<J extends JobName> {
  answer: Answer<J>;
  /** That of the answer in sight. */
  input: Input<J>;
  line?: string;
  forms: Form[];
  stem: string;
}

export function Exports<J extends JobName>({ answer, input, line, forms, stem }: Props<J>) {
  const isCurrent = answer.state === "done";
  const [saving, setSaving] = useState<{ withdraw: (atOnce?: boolean) => void }>();
  const isSlow = useLasting(!!saving, SLOW_MS);

  function stop(atOnce?: boolean) {
    saving?.withdraw(atOnce);
    setSaving(undefined);
  }

  // A file can take far longer than its answer, and must not hold up the next question.
  useEffect(() => {
    if (!isCurrent) stop();
    return () => saving?.withdraw();
  }, [saving, isCurrent]);

  function save(form: Form) {
    const isDrawn = form === "png" && forms.includes("svg");
    async function hand(written: Outcome<BlobPart>) {
      if ("failure" in written) throw new Error(written.failure.reason);
      const content = isDrawn ? await rasterize(written.data) : written.data;
      download(`${stem}-${answer.job}${FILES[form][1]}`, content);
    }
    const withdraw = askForm(answer, input, isDrawn ? "svg" : form, (written) => {
      setSaving(undefined);
      hand(written).catch((error: Error) => say({ text: error.message, isProblem: true }));
    });
    setSaving({ withdraw });
  }

  if (!line && forms.length === 0) return null;
  return (
    <>
      {isSlow && <Working onStop={() => stop(true)} />}
      <footer class="exports">
        {line && (
          <div class="command">
            <code aria-label={t("The same answer from the command")}>{line}</code>
            <CopyButton text={line} label={t("Copy the command")} />
          </div>
        )}
        <div class="downloads">
          {forms.map((form) => (
            <Button
              icon="download"
              look="quiet"
              disabled={!isCurrent || isSlow}
              onClick={() => save(form)}
            >
              {form === "policy" ? t("Policy") : FILES[form][0]}
            </Button>
          ))}
        </div>
      </footer>
    </>
  );
}
