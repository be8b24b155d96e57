// Changes to single cells of a TOML file. Each replaces one value, so all else stays as written.
import type { Cell } from "oddsmith/unstable";
import type { File, Source } from "../engine/protocol";
import { putFiles, source } from "../store";
import { reading, type Outline } from "../store/reading";
import { contentOf, isSheet } from "../store/work";
import { spansIn } from "./places";

/** Finds one cell in any outline of the file, since its place moves as others are edited. */
export interface Address {
  id: string;
  find: (outline: Outline) => Cell | undefined;
}

/**
 * What has been typed, and the source that it led to. Places are known only for the last text that
 * could be read, which lags behind typing and is never a half-typed formula. So all the edits are
 * applied to that text afresh.
 */
let typed = { stamp: "", edits: new Map<string, [Address, string]>() };

const isOurs = () => typed.stamp === source.value.stamp;

/** Whether the file is one whose cells' places are known. */
export function canEditCells(): boolean {
  return isOurs() || reading.value?.last?.input.source.stamp === source.value.stamp;
}

export function isEditable(cell: Cell, of: Source): boolean {
  const { file, endLine } = cell.place ?? {};
  return (
    !!file &&
    !!endLine &&
    !isSheet(file) &&
    /\.toml$/i.test(file) &&
    typeof contentOf(of, file) === "string"
  );
}

export function typedAt({ id }: Address): string | undefined {
  return isOurs() ? typed.edits.get(id)?.[1] : undefined;
}

function toml(text: string): string {
  const isBare = /^-?(0|[1-9]\d{0,8})(\.\d{1,6})?$/.test(text);
  return isBare ? text : JSON.stringify(text).replaceAll("\x7f", "\\u007f");
}

export function editCell(address: Address, text: string) {
  const read = reading.value?.last;
  if (!read || !canEditCells()) return;
  const edits = isOurs() ? typed.edits : new Map<string, [Address, string]>();
  edits.set(address.id, [address, text]);
  const cells = [...edits.values()].map(([{ find }, text]) => ({ cell: find(read.data), text }));

  const files = read.input.source.files.flatMap(({ name, content }): File[] => {
    const own = cells.filter(({ cell }) => cell?.place?.file === name);
    if (typeof content !== "string" || own.length === 0) return [];
    const spanOf = spansIn(content);
    const changes = own.map(({ cell, text }) => ({ ...spanOf(cell?.place ?? {}), text }));
    for (const { from, to, text } of changes.sort((a, b) => b.from - a.from)) {
      content = content.slice(0, from) + toml(text) + content.slice(to);
    }
    return [{ name, content }];
  });
  putFiles(files);
  typed = { stamp: source.value.stamp, edits };
}
