import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Quantity } from "../engine/protocol";
import { ShowMore } from "./controls";
import { figure, fully, type Unit } from "./format";

/** A rounded quantity, with its fraction or its bounds under the pointer. */
export function Figure(props: { of: Quantity | null | undefined; unit?: Unit; isBold?: boolean }) {
  const { of, unit, isBold } = props;
  const shown = of ? (
    <data value={of.value} title={fully(of)}>
      {figure(of, unit)}
    </data>
  ) : (
    <span class="faint">–</span>
  );
  return isBold ? <b>{shown}</b> : shown;
}

/** The few figures that answer a question. */
export function Tiles({ children }: { children: ComponentChildren }) {
  return <dl class="tiles">{children}</dl>;
}

export function Tile(props: { label: string; note?: string; children: ComponentChildren }) {
  return (
    <div class="tile" role="group" aria-label={props.label}>
      <dt>{props.label}</dt>
      <dd>{props.children}</dd>
      {props.note && <dd class="note">{props.note}</dd>}
    </div>
  );
}

export function Card(props: {
  title?: string;
  tools?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="card" aria-label={props.title}>
      {props.title && (
        <header>
          <h3>{props.title}</h3>
          {props.tools}
        </header>
      )}
      {props.children}
    </section>
  );
}

/** What a view shows while it has nothing to ask. */
export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <h3>{title}</h3>
      {children}
    </div>
  );
}

export function Swatch({ color }: { color: string }) {
  return <i class="swatch" style={{ background: color }} />;
}

/** A bar in a table's cell. `share` is its part of the cell's width. */
export function Bar({ share, color = "var(--accent)" }: { share: number; color?: string }) {
  const width = share > 0 ? `max(2px, ${Math.min(share, 1) * 100}%)` : 0;
  return (
    <span class="bar">
      <i style={{ width, background: color }} />
    </span>
  );
}

export interface Column<Row> {
  title: string;
  cell: (row: Row, index: number) => ComponentChildren;
  /** Numbers, which are the default, stand to the right. */
  kind?: "index" | "name" | "text" | "bar";
  /** Left out where the pane is narrow. */
  isMinor?: boolean;
}

const PAGE = 50;

/** A table that shows its rows a page at a time. A column may be `false`, to leave it out. */
export function DataTable<Row>(props: {
  label: string;
  rows: readonly Row[];
  columns: (Column<Row> | false)[];
  page?: number;
}) {
  const [limit, setLimit] = useState(props.page ?? PAGE);
  const columns = props.columns.filter((column) => column !== false);
  const classOf = ({ kind, isMinor }: Column<Row>) =>
    `${kind ?? "number"}${isMinor ? " minor" : ""}`;
  return (
    <div class="table">
      <table aria-label={props.label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th scope="col" class={classOf(column)}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {props.rows.slice(0, limit).map((row, index) => (
            <tr>
              {columns.map((column) => {
                const Cell = column.kind === "name" ? "th" : "td";
                return <Cell class={classOf(column)}>{column.cell(row, index)}</Cell>;
              })}
            </tr>
          ))}
        </tbody>
      </table>
      <ShowMore length={props.rows.length} limit={limit} onLimit={setLimit} />
    </div>
  );
}
