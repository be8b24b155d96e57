import type { ButtonHTMLAttributes, ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../i18n";
import { say } from "../store/toasts";
import { count } from "./format";
import { Icon, type IconName } from "./icons";

interface ButtonProps extends Omit<ButtonHTMLAttributes<HTMLButtonElement>, "icon"> {
  icon?: IconName;
  look?: "plain" | "primary" | "quiet";
  /** The name of a button that shows only its icon. */
  label?: string;
}

export function Button({ icon, look = "plain", label, children, ...rest }: ButtonProps) {
  const classes = `button ${look}${children ? "" : " square"}`;
  return (
    <button type="button" class={classes} aria-label={label} title={label} {...rest}>
      {icon && <Icon name={icon} />}
      {children && <span>{children}</span>}
    </button>
  );
}

export function CopyButton({ text, label }: { text: string; label: string }) {
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      say({ text: t("Copied.") });
    } catch {
      say({ text: t("The browser would not copy it. Select the text and copy it yourself.") });
    }
  }
  return <Button icon="copy" look="quiet" label={label} onClick={() => void copy()} />;
}

/** Raises the limit on a list of `length` items, while it hides any. */
export function ShowMore(props: {
  length: number;
  limit: number;
  onLimit: (limit: number) => void;
}) {
  const { length, limit, onLimit } = props;
  if (length <= limit) return null;
  return (
    <Button look="quiet" icon="down" onClick={() => onLimit(limit * 4)}>
      {t("Show more ({count} left)", { count: count(length - limit) })}
    </Button>
  );
}

/** A row of fields, which wraps. */
export function Fields({ children }: { children: ComponentChildren }) {
  return <div class="fields">{children}</div>;
}

interface FieldProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

interface TextProps extends FieldProps {
  size?: "short" | "medium" | "wide";
  placeholder?: string;
  suggestions?: string[];
}

/** A number or a formula, which is asked about as it is typed. */
export function TextField({ label, value, onChange, size, placeholder, suggestions }: TextProps) {
  const list = useId();
  return (
    <label class={`field ${size ?? "short"}`}>
      <span>{label}</span>
      <input
        class="formula"
        value={value}
        placeholder={placeholder}
        list={suggestions && list}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
      {suggestions && (
        <datalist id={list}>
          {suggestions.slice(0, 200).map((suggestion) => (
            <option value={suggestion} />
          ))}
        </datalist>
      )}
    </label>
  );
}

/** A value alone, or with the words that stand for it. */
export type Option = string | [value: string, label: string];

const paired = (option: Option) => (typeof option === "string" ? [option, option] : option);

export function Select({ label, value, onChange, options }: FieldProps & { options: Option[] }) {
  const all = options.map(paired);
  if (!all.some(([option]) => option === value)) all.unshift([value, value]);
  return (
    <label class="field">
      <span>{label}</span>
      <select value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {all.map(([option, words]) => (
          <option value={option}>{words}</option>
        ))}
      </select>
    </label>
  );
}

/** A choice among a few, all in sight. */
export function Segments({ label, value, onChange, options }: FieldProps & { options: Option[] }) {
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {options.map(paired).map(([option = "", words]) => (
        <label>
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => onChange(option)}
          />
          <span>{words}</span>
        </label>
      ))}
    </div>
  );
}

export function Switch(props: { label: string; isOn: boolean; onChange: (on: boolean) => void }) {
  return (
    <label class="switch">
      <input
        type="checkbox"
        role="switch"
        checked={props.isOn}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      <span>{props.label}</span>
    </label>
  );
}

/** An input that shows what is being typed, even while `value` lags behind or is rewritten. */
export function DraftInput({ label, value, onChange }: FieldProps) {
  const [draft, setDraft] = useState<string>();
  return (
    <input
      class="formula"
      aria-label={label}
      value={draft ?? value}
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      onInput={(event) => {
        setDraft(event.currentTarget.value);
        onChange(event.currentTarget.value);
      }}
      onBlur={() => setDraft(undefined)}
    />
  );
}

/** A button that opens the browser's chooser of files. */
export function FileButton(props: {
  children: string;
  look?: ButtonProps["look"];
  isFolder?: boolean;
  onFiles: (files: File[]) => void;
}) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => void input.current?.toggleAttribute("webkitdirectory", !!props.isFolder));
  return (
    <>
      <Button icon="open" look={props.look} onClick={() => input.current?.click()}>
        {props.children}
      </Button>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          const files = [...(currentTarget.files ?? [])];
          currentTarget.value = "";
          if (files.length > 0) props.onFiles(files);
        }}
      />
    </>
  );
}

export function Dialog(props: { title: string; onClose: () => void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      aria-label={props.title}
      onClose={props.onClose}
      onClick={(event) => event.target === dialog.current && dialog.current?.close()}
    >
      <header>
        <h2>{props.title}</h2>
        <Button
          icon="close"
          look="quiet"
          label={t("Close")}
          onClick={() => dialog.current?.close()}
        />
      </header>
      <div class="dialog-body">{props.children}</div>
    </dialog>
  );
}
