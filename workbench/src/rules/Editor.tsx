import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Place } from "../engine/protocol";
import { language, t } from "../i18n";
import { zhEditor } from "../i18n/zh-editor";
import { putFiles } from "../store";
import { sought } from "../store/panes";
import { complete } from "./completion";
import { rulesLanguage } from "./language";
import { spansIn } from "./places";

export interface Remark {
  severity: "error" | "warning";
  text: string;
  cure?: string | null;
  place?: Place | null;
}

const fromOutside = Annotation.define<boolean>();
const wording = new Compartment();

const EXTENSIONS = [
  // Lines end only where the library ends them, so its places hold.
  EditorState.lineSeparator.of("\n"),
  EditorView.clipboardInputFilter.of((text) => text.replace(/\r\n?/g, "\n")),
  EditorView.lineWrapping,
  lineNumbers(),
  lintGutter(),
  history(),
  highlightActiveLine(),
  bracketMatching(),
  closeBrackets(),
  autocompletion({ override: [complete], icons: false }),
  rulesLanguage,
  keymap.of([
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...searchKeymap,
    ...historyKeymap,
    ...lintKeymap,
  ]),
  wording.of([]),
];

/** The least change from one text to another, which keeps the cursor and the scroll. */
function difference(old: string, text: string) {
  let [from, kept] = [0, 0];
  const most = Math.min(old.length, text.length);
  while (from < most && old[from] === text[from]) from++;
  while (kept < most - from && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
  return { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
}

/** `remarks` are about just this text. While there are none yet, the old marks move with it. */
export function Editor({
  name,
  text,
  remarks,
}: {
  name: string;
  text: string;
  remarks?: Remark[];
}) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const shown = useRef(text);

  useLayoutEffect(() => {
    const listener = EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (!docChanged || transactions.some((one) => one.annotation(fromOutside))) return;
      shown.current = state.doc.toString();
      putFiles([{ name, content: shown.current }]);
    });
    const editor = new EditorView({
      doc: text,
      extensions: [EXTENSIONS, listener],
      parent: parent.current!,
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useLayoutEffect(() => {
    if (text === shown.current) return;
    const changes = difference(shown.current, text);
    shown.current = text;
    view.current?.dispatch({ changes, annotations: fromOutside.of(true) });
  }, [text]);

  useLayoutEffect(() => {
    const phrases = EditorState.phrases.of(language.value === "zh" ? zhEditor : {});
    const label = EditorView.contentAttributes.of({ "aria-label": t("The rules, as text") });
    view.current?.dispatch({ effects: wording.reconfigure([phrases, label]) });
  }, [language.value]);

  useLayoutEffect(() => {
    if (!remarks || !view.current) return;
    const spanOf = spansIn(text);
    const marks = remarks.flatMap(({ severity, text, cure, place }) => {
      const message = [text, cure].filter(Boolean).join("\n");
      return place?.file === name ? { ...spanOf(place), severity, message } : [];
    });
    view.current.dispatch(setDiagnostics(view.current.state, marks));
  }, [remarks]);

  const place = sought.value;
  useLayoutEffect(() => {
    if (place?.file !== name) return;
    const { from, to } = spansIn(shown.current)(place);
    view.current?.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    view.current?.focus();
    sought.value = undefined;
  }, [place]);

  return <div class="editor" ref={parent} />;
}
