// The work that is open. Every change goes through `update`, which also keeps it.
import { computed, signal } from "@preact/signals";
import type { Choices, File, SheetOptions, Subject } from "../engine/protocol";
import { t } from "../i18n";
import { exampleOf, examples, workOf, type Example } from "./examples";
import { workIn } from "./link";
import { readSetting, writeSetting } from "./local";
import { readShelf, shelve, unshelve } from "./shelf";
import { say } from "./toasts";
import { isSameChoices, isSameSource, newId, newSource, valueOf, withPair } from "./work";
import type { Work } from "./work";

const FIRST = examples.find(({ name }) => name === "attack") as Example;

export const work = signal<Work>(workOf(FIRST));

/** All work that is kept, the newest first. It outlasts a failure of storage, until a reload. */
export const shelf = signal<Work[]>([]);

export const workId = computed(() => work.value.id);
export const source = computed(() => work.value.source);
export const choices = computed(() => work.value.choices);
export const subject = computed<Subject>(() => ({ source: source.value, choices: choices.value }));

/** Whether the last write to storage failed. */
export const isUnsaved = signal(false);

const stampOf = ({ source, pinned }: Work) => `${source.stamp} ${pinned?.source.stamp ?? ""}`;

/** Whether another tab has written something else under this work's name. */
function isOvertaken(id: string, stamp: string | null): boolean {
  return (readSetting(`stamp.${id}`) ?? stamp) !== stamp;
}

/** The stamp that this tab last wrote or read. */
let keptStamp: string | null = null;
let timer: number | undefined;

function keep() {
  clearTimeout(timer);
  timer = undefined;
  if (isOvertaken(work.value.id, keptStamp)) {
    work.value = { ...work.value, id: newId() };
    say({
      text: t("Another tab changed this file, so this one goes on with a copy."),
      isProblem: true,
    });
  }
  const now = work.value;
  keptStamp = stampOf(now);
  writeSetting(`stamp.${now.id}`, keptStamp);
  writeSetting("open", now.id, "sessionStorage");
  shelf.value = [now, ...shelf.value.filter(({ id }) => id !== now.id)];
  shelve(now).then(
    () => (isUnsaved.value = false),
    () => (isUnsaved.value = true),
  );
}

/** Writes what is waiting to be written. */
function flush() {
  if (timer !== undefined) keep();
}

export function update(change: Partial<Work>) {
  work.value = { ...work.value, ...change, updated: Date.now() };
  timer ??= window.setTimeout(keep, 250);
}

export function choose(change: Partial<Choices>) {
  update({ choices: { ...choices.value, ...change } });
}

/** Replaces the files of these names, and adds the others. */
export function putFiles(added: File[]) {
  const { main, files, sheet } = source.value;
  const replaced = files.map((file) => added.find(({ name }) => name === file.name) ?? file);
  update({ source: newSource(main, [...new Set([...replaced, ...added])], sheet) });
}

export function readSheetAs(sheet: SheetOptions) {
  update({ source: newSource(source.value.main, source.value.files, sheet) });
}

/** A view's field and its setter. It is kept with the work, and goes into links. */
export function field(name: string, fallback = ""): [string, (value: string) => void] {
  const set = (value: string) => update({ fields: withPair(work.value.fields, name, value) });
  return [valueOf(work.value.fields, name) ?? fallback, set];
}

/** The same for a field that is on or off. */
export function toggle(name: string): [boolean, (isOn: boolean) => void] {
  const [value, set] = field(name);
  return [value !== "", (isOn) => set(isOn ? "yes" : "")];
}

/** Whether `next` holds all that `kept` does. */
function repeats(kept: Work, next: Work): boolean {
  return (
    isSameSource(kept.source, next.source) &&
    isSameChoices(kept.choices, next.choices) &&
    kept.fields.every(([name, value]) => valueOf(next.fields, name) === value) &&
    !kept.pinned &&
    !kept.log
  );
}

function isUntouchedExample(kept: Work): boolean {
  const example = exampleOf(kept.source);
  return example !== undefined && repeats(kept, workOf(example));
}

function drop(id: string) {
  shelf.value = shelf.value.filter((kept) => kept.id !== id);
  writeSetting(`stamp.${id}`, null);
  unshelve(id).catch(() => (isUnsaved.value = true));
}

/** Opens other work. What was open stays on the shelf, unless nothing would be lost with it. */
export function open(next: Work) {
  flush();
  const isKept = shelf.value.some(({ id }) => id === next.id);
  for (const kept of shelf.value) {
    const isSpare = isUntouchedExample(kept) || (!isKept && repeats(kept, next));
    if (isSpare && kept.id !== next.id && !isOvertaken(kept.id, stampOf(kept))) drop(kept.id);
  }
  keptStamp = stampOf(next);
  work.value = { ...next, updated: Date.now() };
  keep();
}

export function discard(kept: Work) {
  drop(kept.id);
  const action = { label: t("Undo"), run: () => open(kept) };
  say({ text: t("Deleted {name}.", { name: kept.source.main }), action });
}

/** Reads what other tabs have kept meanwhile. */
export async function refreshShelf() {
  flush();
  try {
    const stored = await readShelf();
    if (!isUnsaved.value) shelf.value = stored;
  } catch {
    isUnsaved.value = true;
  }
}

async function followLink() {
  const { hash } = location;
  if (hash.length < 2) return;
  // Once it is read the link leaves the address, so a reload brings back the edits made since.
  history.replaceState(null, "", location.href.replace(/#.*/, ""));
  try {
    const linked = await workIn(hash);
    await refreshShelf();
    open(linked);
  } catch {
    const text = t("This link is damaged or cut short. Your work is as you left it.");
    say({ text, isProblem: true });
  }
}

export async function start() {
  await refreshShelf();
  const id = readSetting("open", "sessionStorage");
  const last = shelf.value.find((kept) => kept.id === id) ?? shelf.value[0];
  if (last) work.value = last;
  keptStamp = stampOf(work.value);
  await followLink();
  addEventListener("hashchange", () => void followLink());
  addEventListener("pagehide", flush);
  document.addEventListener("visibilitychange", flush);
  addEventListener("beforeunload", (event) => {
    flush();
    if (isUnsaved.value && !shelf.value.every(isUntouchedExample)) event.preventDefault();
  });
}
