// From the files that were chosen or dropped to the work that is open.
import { open, putFiles, source, update } from ".";
import type { File as Opened } from "../engine/protocol";
import { t } from "../i18n";
import { reading } from "./reading";
import { say } from "./toasts";
import { baseName, newSource, newWork } from "./work";

/** The library's own limit on input. */
const LARGEST_FILE = 256 << 20;
const MOST_FILES = 5000;
const READABLE = /\.(toml|csv|tsv|txt|xls[xmb]?|f?ods|json|sql)$/i;

/** A file, and its path within what was chosen. */
export type Chosen = [path: string, file: File];

export const chosen = (files: File[]): Chosen[] =>
  files.map((file) => [file.webkitRelativePath || file.name, file]);

async function walk(entry: FileSystemEntry, found: Chosen[]) {
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    found.push([entry.fullPath.slice(1), file]);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  while (found.length <= MOST_FILES) {
    const batch = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (batch.length === 0) return;
    for (const child of batch) if (!child.name.startsWith(".")) await walk(child, found);
  }
}

/** What was dropped, with all that is in its folders. */
export async function dropped(transfer: DataTransfer): Promise<Chosen[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return chosen([...transfer.files]);
  const found: Chosen[] = [];
  for (const entry of entries) await walk(entry, found);
  return found;
}

/** TOML and JSON become text, to edit. Only the library can tell a sheet's encoding. */
function decoded(name: string, bytes: Uint8Array): string | Uint8Array {
  if (!/\.(toml|json)$/i.test(name)) return bytes;
  const mark = bytes.subarray(0, 2).join();
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[mark] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n/g, "\n");
  } catch {
    return bytes;
  }
}

async function read(all: Chosen[]): Promise<Opened[]> {
  const wanted = all.filter(([path]) => !path.includes("/") || READABLE.test(path));
  if (wanted.length === 0) throw new Error(t("There is no file of rules in that folder."));
  if (
    wanted.length > MOST_FILES ||
    wanted.reduce((n, [, { size }]) => n + size, 0) > LARGEST_FILE
  ) {
    throw new Error(t("That is too much to open: the limits are 256 MiB and 5,000 files."));
  }
  const opened = wanted.map(async ([name, file]) => {
    return { name, content: decoded(name, new Uint8Array(await file.arrayBuffer())) };
  });
  return Promise.all(opened);
}

/** The file to start from: TOML before sheets, and one that no other names. The reader can change it. */
function mainOf(files: Opened[]): string {
  const texts = files.filter(
    ({ content }) => typeof content === "string" && /\binclude\b/.test(content),
  );
  const rank = ({ name }: Opened) => {
    const base = baseName(name);
    const isNamed = texts.some((text) => text.name !== name && String(text.content).includes(base));
    const includes = texts.some((text) => text.name === name);
    return (isNamed ? 4 : 0) + (/\.toml$/i.test(name) ? 0 : 2) + (includes ? 0 : 1);
  };
  return files.reduce((best, file) => (rank(file) < rank(best) ? file : best)).name;
}

function complain(error: Error) {
  say({ text: error.message, isProblem: true });
}

/** Opens files as new work, unless one of them is the include that the open file is waiting for. */
export function openFiles(all: Chosen[] | Promise<Chosen[]>) {
  const missing = baseName(reading.value?.failure?.missing ?? "");
  Promise.resolve(all)
    .then(read)
    .then((files) => {
      if (files.some(({ name }) => name === missing)) addToWork(files);
      else open(newWork(newSource(mainOf(files), files)));
    })
    .catch(complain);
}

/** Files that the work already has may have been edited, and are left as they are. */
function addToWork(files: Opened[]) {
  const has = new Set(source.value.files.map(({ name }) => name));
  putFiles(files.filter(({ name }) => !has.has(name)));
}

/** Adds the include at `path`. If one file was chosen it is that, whatever its name. */
export function addInclude(path: string, files: File[]) {
  const [only] = files;
  read(only && files.length === 1 ? [[path, only]] : chosen(files)).then(addToWork, complain);
}

export function openLog(all: Chosen[]) {
  read(all.slice(0, 1)).then((files) => update({ log: newSource(mainOf(files), files) }), complain);
}
