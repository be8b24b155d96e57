import type { ComponentChildren } from "preact";
import { ask, useLasting, type Answer } from "../engine/answer";
import type { Data, Input, JobName } from "../engine/jobs";
import type { Form, Progress } from "../engine/protocol";
import { t } from "../i18n";
import { source } from "../store";
import { say } from "../store/toasts";
import { stemOf } from "../store/work";
import { commandLine } from "./command";
import { Button, CopyButton } from "./controls";
import { Cures } from "./Cures";
import { download, rasterize } from "./download";
import { count } from "./format";
import { Problem, Prose } from "./Problem";

interface Props<J extends JobName> {
  answer: Answer<J>;
  /** Draws an answer. It may be a stale one, so it must go by the input that it is given. */
  children: (data: Data<J>, input: Input<J>) => ComponentChildren;
  /** The words after `oddsmith` that give the same answer. */
  command?: (input: Input<J>) => string[];
  /** The downloads. Beside an `svg`, the `png` is made from it. */
  forms?: Form[];
  /** What the downloads are named after, if not the open file. */
  stem?: string;
  /** Controls that may cure a failure, if not those for the open file. */
  cure?: ComponentChildren;
}

const FILES: Record<Form, [label: string, ending: string]> = {
  text: ["TXT", ".txt"],
  json: ["JSON", ".json"],
  csv: ["CSV", ".csv"],
  svg: ["SVG", ".svg"],
  png: ["PNG", ".png"],
  html: ["HTML", ".html"],
  policy: ["CSV", "-policy.csv"],
};

/** The frame of every answer: progress and Stop, errors, notes, downloads and the command. */
export function Answered<J extends JobName>(props: Props<J>) {
  const { answer, command, forms = [] } = props;
  const { state, last, failure } = answer;
  const isSlow = useLasting(state === "working", 350);
  const isCurrent = state === "done";

  async function save(form: Form) {
    if (!last) return;
    const isDrawn = form === "png" && forms.includes("svg");
    const name = `${props.stem ?? stemOf(source.value)}-${answer.job}${FILES[form][1]}`;
    const written = await ask(answer.job, last.input, isDrawn ? "svg" : form);
    if ("failure" in written) throw new Error(written.failure.reason);
    download(name, isDrawn ? await rasterize(written.data) : written.data);
  }
  const complain = (error: Error) => say({ text: error.message, isProblem: true });
  const line = last && command && commandLine(command(last.input));

  if (state === "idle") return null;
  return (
    <div class="answer" data-state={state} aria-busy={state === "working"}>
      {isSlow && <Working progress={answer.progress} onStop={answer.stop} />}
      {state === "stopped" && (
        <div class="banner" role="status">
          <span>{t("Stopped.")}</span>
          <Button icon="play" onClick={answer.retry}>
            {t("Run again")}
          </Button>
        </div>
      )}
      {failure && <Problem failure={failure}>{props.cure ?? <Cures failure={failure} />}</Problem>}
      {last && !isCurrent && (isSlow || state !== "working") && (
        <p class="stale-label">{t("Out of date: this answers an earlier question.")}</p>
      )}
      {last && (
        <div class="result" data-stale={!isCurrent}>
          {props.children(last.data, last.input)}
          {last.notes.length > 0 && (
            <ul class="notes">
              {last.notes.slice(0, 20).map((note) => (
                <li>
                  <Prose text={note} />
                </li>
              ))}
            </ul>
          )}
          {(line || forms.length > 0) && (
            <footer class="takeaway">
              {line && (
                <div class="command">
                  <code aria-label={t("The same answer from the command")}>{line}</code>
                  <CopyButton text={line} label={t("Copy the command")} />
                </div>
              )}
              {forms.map((form) => (
                <Button
                  icon="download"
                  look="quiet"
                  disabled={!isCurrent}
                  onClick={() => void save(form).catch(complain)}
                >
                  {form === "policy" ? t("Policy") : FILES[form][0]}
                </Button>
              ))}
            </footer>
          )}
        </div>
      )}
    </div>
  );
}

export function Working({ progress, onStop }: { progress?: Progress; onStop: () => void }) {
  const { stage, done = 0, total } = progress ?? {};
  return (
    <div class="banner" role="status">
      <span>{t("Working…")}</span>
      {total ? <progress value={done} max={total} /> : <progress />}
      <span class="faint">{stage && `${stage} · ${count(done)}`}</span>
      <Button icon="stop" onClick={onStop}>
        {t("Stop")}
      </Button>
    </div>
  );
}
