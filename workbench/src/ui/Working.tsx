import type { Progress } from "../engine/protocol";
import { t } from "../i18n";
import { Button } from "./controls";
import { count } from "./format";

/** How long work goes on before it is spoken of, so that what is quick never flickers. */
export const SLOW_MS = 350;

export function Working({ progress, onStop }: { progress?: Progress; onStop: () => void }) {
  const { stage, done = 0, total } = progress ?? {};
  return (
    <div class="banner" role="status">
      <span>{t("Working…")}</span>
      {total ? <progress value={done} max={total} /> : <progress />}
      <span class="faint" lang="en">
        {stage && `${stage} · ${count(done)}`}
      </span>
      <Button icon="stop" onClick={onStop}>
        {t("Stop")}
      </Button>
    </div>
  );
}
