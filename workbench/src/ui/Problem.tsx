import type { ComponentChildren } from "preact";
import type { Failure, Place } from "../engine/protocol";
import { t, type Phrase } from "../i18n";
import { reveal } from "../store/panes";
import { Icon } from "./icons";

/** One of the library's sentences, in which names stand between backquotes. */
export function Prose({ text }: { text: string }) {
  // A file's name keeps its case.
  const parts = text
    .replace(/^[a-z](?![^\s]*[.:/_]\w)/, (first) => first.toUpperCase())
    .split(/`([^`]*)`/);
  return <span lang="en">{parts.map((part, at) => (at % 2 ? <code>{part}</code> : part))}</span>;
}

/** The controls that stand for the library's options. */
const CONTROLS: Record<string, Phrase> = {
  sheet: "Sheet",
  layout: "Shape",
  mode: "Mode",
  outOf: "Chances out of",
  headerRow: "Header row",
  firstRow: "First row of data",
  encoding: "Encoding",
  column: "The menu above a column",
  rolls: "Rolls in all",
  next: "Only the next roll",
  maxStates: "Most states",
  maxWork: "Most steps of work",
  maxBytes: "Most bytes",
};

/** A sentence in which each option, such as `outOf: "100"`, is called by its control's name. */
export function inControls(text: string, isNamed: (option: string) => boolean): string {
  // A limit's name is no word of English, and stands without backquotes.
  const quoted = text.replace(/(?<!`)\bmax[A-Z]\w+/g, (name) =>
    isNamed(name) ? `\`${name}\`` : name,
  );
  return quoted.replace(/`(\w+)(?:: "?([^`]*?)"?)?`/g, (whole, name: string, value?: string) => {
    const control = Object.hasOwn(CONTROLS, name) && (value || isNamed(name)) && CONTROLS[name];
    return control ? `“${t(control)}${value ? `: ${value}` : ""}”` : whole;
  });
}

export function cureOf({ kind, cure, options = [] }: Failure): string | undefined {
  if (kind === "internal")
    return t("Your work is safe. Ask a smaller question, or use the command.");
  return cure
    ? inControls(cure, (option) => options.some(({ name }) => name === option))
    : undefined;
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
  const { reason, place, others = [] } = failure;
  const advice = cureOf(failure);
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
