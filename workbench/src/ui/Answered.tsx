import type { ComponentChildren } from "preact";
import { useLasting, type Answer } from "../engine/answer";
import type { Data, Input, JobName } from "../engine/jobs";
import type { Form } from "../engine/protocol";
import { t } from "../i18n";
import { source } from "../store";
import { stemOf } from "../store/work";
import { commandLine } from "./command";
import { Button } from "./controls";
import { Cures } from "./Cures";
import { Problem, Prose } from "./Problem";
import { Exports } from "./Exports";
import { SLOW_MS, Working } from "./Working";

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
  /** Controls that may cure a failure, beside those for the open file. */
  cure?: ComponentChildren;
}

/** The frame of every answer: progress and Stop, errors, notes, downloads and the command. */
export function Answered<J extends JobName>(props: Props<J>) {
  const { answer, command, forms = [] } = props;
  const { state, last, failure } = answer;
  const isSlow = useLasting(state === "working", SLOW_MS);
  const isCurrent = state === "done";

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
      {failure && (
        <Problem failure={failure}>
          <Cures failure={failure}>{props.cure}</Cures>
        </Problem>
      )}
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
          <Exports
            input={last.input}
            line={command && commandLine(command(last.input))}
            stem={props.stem ?? stemOf(source.value)}
            {...{ answer, forms }}
          />
        </div>
      )}
    </div>
  );
}
