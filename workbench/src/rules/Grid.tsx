// The file's numbers as a grid, for those who write no TOML.
import type { OutlineRow } from "oddsmith/unstable";
import { useState } from "preact/hooks";
import { ask } from "../engine/answer";
import { lanes } from "../engine/lane";
import { t, type Phrase } from "../i18n";
import { open, source, work } from "../store";
import { outline, table as chosenTable, type Outline } from "../store/reading";
import { say } from "../store/toasts";
import { newSource, newWork, stemOf } from "../store/work";
import { Button, DraftInput, ShowMore } from "../ui/controls";
import { DataTable, Swatch, type Column } from "../ui/figures";
import { colorOf } from "../views/tables/colors";
import { canEditCells, editCell, isEditable, typedAt, type Address } from "./cell-edits";

const KEYS: [keyof OutlineRow["cells"], Phrase][] = [
  ["chance", "Chance"],
  ["weight", "Weight"],
  ["count", "Count"],
  ["when", "When"],
  ["damage", "Damage"],
  ["value", "Value"],
];

const FIRST_TABLES = 10;

function GridCell({ address, label, read }: { address: Address; label: string; read: Outline }) {
  const cell = address.find(read);
  if (!cell) return null;
  if (!isEditable(cell, source.value)) return <code>{cell.text}</code>;
  const value = typedAt(address) ?? cell.text;
  return (
    <div class="cell" style={{ minWidth: `${Math.min(value.length, 24) + 3}ch` }}>
      <DraftInput label={label} value={value} onChange={(text) => editCell(address, text)} />
    </div>
  );
}

function Rows({ read, index }: { read: Outline; index: number }) {
  const table = read.tables[index];
  if (!table) return null;
  const nameOf = ({ label, outcome, rolls }: OutlineRow) =>
    [label ?? outcome, rolls && `→ ${rolls}`].filter(Boolean).join(" ") || t("nothing");
  const cells = KEYS.filter(([key]) => table.rows.some(({ cells }) => cells[key])).map(
    ([key, title]): Column<OutlineRow> => ({
      title: t(title),
      kind: "text",
      cell(row, place) {
        const find = ({ tables }: Outline) => tables[index]?.rows[place]?.cells[key];
        const label = `${table.name}: ${nameOf(row)}, ${t(title)}`;
        return (
          <GridCell read={read} label={label} address={{ id: `${index} ${place} ${key}`, find }} />
        );
      },
    }),
  );
  const name = (row: OutlineRow) => (
    <>
      <Swatch color={colorOf(row.outcome ?? row.rolls)} />
      {nameOf(row)}
    </>
  );
  return (
    <section>
      <h3>
        {table.label ?? table.name} <span class="chip">{table.mode}</span>{" "}
        {table.outOf && <span class="chip">{t("out of {n}", { n: table.outOf.value })}</span>}
      </h3>
      <DataTable
        label={t("The rows of {name}", { name: table.name })}
        rows={table.rows}
        columns={[{ title: t("Outcome"), kind: "name", cell: name }, ...cells]}
      />
    </section>
  );
}

function Stats({ read }: { read: Outline }) {
  const cell = ({ name }: { name: string }, place: number) => {
    const find = ({ stats }: Outline) => stats[place]?.written;
    const label = `${t("Stat")}: ${name}`;
    return <GridCell read={read} label={label} address={{ id: `stat ${place}`, find }} />;
  };
  return (
    <section>
      <h3>{t("Stats")}</h3>
      <DataTable
        label={t("Stats")}
        rows={read.stats}
        columns={[
          { title: t("Stat"), kind: "name", cell: ({ name }) => name },
          { title: t("Base"), kind: "text", cell },
        ]}
      />
    </section>
  );
}

/** A sheet is never rewritten. Its rules become new work, in a form that can be. */
async function openAsToml() {
  const { source, choices, view, fields } = work.value;
  const exported = await ask("export", { source }, lanes.reading);
  if ("failure" in exported) return say({ text: exported.failure.reason, isProblem: true });
  const name = `${stemOf(source)}.toml`;
  const content = exported.data.toml.replace(/^#.*\n/, "");
  open(newWork(newSource(name, [{ name, content }]), { choices, view, fields }));
}

/** The arrow keys and Enter go up and down a column, as in a spreadsheet. */
function onKeyDown(event: KeyboardEvent) {
  const step = { ArrowUp: -1, ArrowDown: 1, Enter: 1 }[event.key];
  const cell = (event.target as Element).closest("td");
  if (!step || !cell || event.isComposing) return;
  event.preventDefault();
  const rows = [...(cell.closest("tbody")?.rows ?? [])];
  const inputs = rows.flatMap((row) => row.cells[cell.cellIndex]?.querySelector("input") ?? []);
  const next = inputs[inputs.indexOf(event.target as HTMLInputElement) + step];
  next?.focus();
  next?.select();
}

export function Grid() {
  const [limit, setLimit] = useState(FIRST_TABLES);
  const read = outline.value;
  if (!read) return <p class="grid faint">{t("The grid needs a file that can be read.")}</p>;
  const chosen = chosenTable.value ? read.tables.indexOf(chosenTable.value) : 0;
  const order = [...new Set([chosen, ...read.tables.keys()])];
  const isFixed = read.tables.some(({ rows }) => {
    const cell = rows[0]?.cells.chance ?? rows[0]?.cells.weight;
    return cell && !isEditable(cell, source.value);
  });
  return (
    <fieldset class="grid" disabled={!canEditCells()} onKeyDown={onKeyDown}>
      {isFixed && (
        <div class="banner">
          <p>{t("Sheets are only read. To change their numbers here, work on a copy.")}</p>
          <Button onClick={() => void openAsToml()}>{t("Edit a copy")}</Button>
        </div>
      )}
      {order.slice(0, limit).map((index) => (
        <Rows key={index} read={read} index={index} />
      ))}
      <ShowMore length={order.length} limit={limit} onLimit={setLimit} />
      {read.stats.length > 0 && <Stats read={read} />}
    </fieldset>
  );
}
