import { computed } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { useLasting } from "../engine/answer";
import { t } from "../i18n";
import { update, work, workId } from "../store";
import { outline, reading } from "../store/reading";
import { Button } from "../ui/controls";
import { Cures } from "../ui/Cures";
import { Empty } from "../ui/figures";
import { Problem } from "../ui/Problem";
import { SLOW_MS, Working } from "../ui/Working";
import { views } from "../views";

const offered = computed(() => [
  ...views.filter(({ fits }) => outline.value && fits?.(outline.value)),
  ...views.filter(({ fits }) => !fits),
]);

/** None while the file is unread, unless a view that needs no file was chosen. */
const current = computed(() => {
  const [all, read] = [offered.value, outline.value];
  const chosen = all.find(({ id }) => id === work.value.view);
  return (
    chosen ?? (read && (all.find(({ leads }) => leads?.(read)) ?? all.find(({ fits }) => fits)))
  );
});

function Tabs() {
  const list = useRef<HTMLDivElement>(null);
  const all = offered.value;
  const place = all.findIndex((view) => view === current.value);

  useLayoutEffect(() => {
    const tab = list.current?.children[place] as HTMLElement | undefined;
    if (list.current?.contains(document.activeElement)) tab?.focus();
    tab?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [place]);

  function onKeyDown(event: KeyboardEvent) {
    const to = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    update({ view: all.at(to % all.length)?.id });
  }

  return (
    <div class="tabs" role="tablist" aria-label={t("Questions")} ref={list} onKeyDown={onKeyDown}>
      {all.map((view, index) => (
        <button
          key={view.id}
          type="button"
          role="tab"
          class={!view.fits && all[index - 1]?.fits ? "apart" : undefined}
          aria-selected={index === place}
          tabIndex={index === Math.max(place, 0) ? 0 : -1}
          onClick={() => update({ view: view.id })}
        >
          {t(view.title)}
        </button>
      ))}
    </div>
  );
}

/** Keeps a fault in one view from taking the page, and the work, with it. */
function Contained({ children }: { children: ComponentChildren }) {
  const [error, reset] = useErrorBoundary(console.error) as [unknown, () => void];
  if (!(error instanceof Error)) return <>{children}</>;
  return (
    <Problem failure={{ kind: "internal", reason: error.message }}>
      <Button onClick={reset}>{t("Run again")}</Button>
    </Problem>
  );
}

/** What stands in for a view while the file has nothing to ask about. */
function Unread() {
  const answer = reading.value;
  const isSlow = useLasting(answer?.state === "working", SLOW_MS);
  if (answer?.failure) {
    return (
      <Problem failure={answer.failure}>
        <Cures failure={answer.failure} />
      </Problem>
    );
  }
  if (isSlow && answer) return <Working progress={answer.progress} onStop={answer.stop} />;
  if (answer?.state === "stopped") return <Button onClick={answer.retry}>{t("Run again")}</Button>;
  if (!outline.value) return null;
  return (
    <Empty title={t("This file has no tables yet")}>
      <p>{t("Write one in the editor, or start from an example.")}</p>
    </Empty>
  );
}

export function Views() {
  const view = current.value;
  return (
    <main>
      <Tabs />
      <div class="view" role="tabpanel" aria-label={view && t(view.title)}>
        <div class="stack" key={`${workId.value} ${view?.id}`}>
          {view && <h2>{t(view.question)}</h2>}
          <Contained>{view ? <view.Component /> : <Unread />}</Contained>
        </div>
      </div>
    </main>
  );
}
