import type { ComponentChildren } from "preact";
import type { Failure, Place } from "../engine/protocol";
import { t } from "../i18n";
import { reveal } from "../store/panes";
import { Icon } from "./icons";

/** One of the library's sentences, in which names stand between backquotes. */
export function Prose({ text }: { text: string }) {
  const parts = (text.charAt(0).toUpperCase() + text.slice(1)).split(/`([^`]*)`/);
  return <span lang="en">{parts.map((part, at) => (at % 2 ? <code>{part}</code> : part))}</span>;
}

export function PlaceLink({ place }: { place: Place | null | undefined }) {
  if (!place?.file) return null;
  const { file, sheet, cell, line } = place;
  const within = cell ? t("cell {cell}", { cell }) : line && t("line {line}", { line });
  return (
    <button type="button" class="link" onClick={() => reveal(place)}>
      {[file, sheet, within].filter(Boolean).join(" · ")}
    </button>
  );
}

export function Problem({ failure, children }: { failure: Failure; children?: ComponentChildren }) {
  const { kind, reason, cure, place, others = [] } = failure;
  const advice =
    kind === "internal"
      ? t("Your work is safe. Ask a smaller question, or use the command.")
      : cure;
  return (
    <div class="problem" role="alert">
      <Icon name="warning" />
      <div>
        <strong>
          <Prose text={reason} />
        </strong>
        {advice && (
          <p>
            <Prose text={advice} />
          </p>
        )}
        <PlaceLink place={place} />
        {others.slice(0, 5).map((other) => (
          <p>
            <Prose text={other.reason} /> <PlaceLink place={other.place} />
          </p>
        ))}
        {children}
      </div>
    </div>
  );
}
