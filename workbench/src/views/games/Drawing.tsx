// One part of a position, on which its moves can be clicked.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Move, Part } from "./jobs";
import { t } from "../../i18n";
import { followArrows } from "./arrows";
import { numbersIn, spotsOn, type Shape, type Spot } from "./layout";
import { MoveButton, type Offer } from "./Moves";

interface Props {
  part: Part;
  shape: Shape;
  /** This part's moves, if they may be made now. */
  moves: Move[];
  offer: Offer;
}

type Cell = (id: string, classes: string, content?: ComponentChildren) => ComponentChildren;

const upTo = (length: number) => Array.from({ length }, (_, at) => at);

const PIECES: [RegExp, string][] = [
  [/^(queen|wythoff)/, "♛"],
  [/^king/, "♚"],
  [/^rook/, "♜"],
  [/^bishop/, "♝"],
  [/^(knight|nightrider)/, "♞"],
];

function board(part: Part, width: number, height: number, cell: Cell) {
  const piece = PIECES.find(([name]) => name.test(part.game))?.[1] ?? "●";
  const rows = upTo(height).reverse();
  const every = width > 16 ? 5 : 1;
  return (
    <div class="squares" style={{ "--columns": width, "--rows": height }}>
      {rows.map((y) => [
        <small>{y % every === 0 && y}</small>,
        upTo(width).map((x) => {
          const [id, shade] = [`${x},${y}`, (x + y) % 2 ? "square" : "square dark"];
          if (id === String(part.at)) return cell(id, `${shade} piece`, piece);
          return id === "0,0" ? cell(id, `${shade} goal`, "⚑") : cell(id, shade);
        }),
      ])}
      <small />
      {upTo(width).map((x) => (
        <small>{x % every === 0 && x}</small>
      ))}
    </div>
  );
}

function rows(sizes: number[], isBar: boolean, cell: Cell) {
  return sizes.map((size, row) => (
    <div class={isBar ? "heap tiled" : "heap"}>
      <small>{size}</small>
      <div>{upTo(size).map((at) => cell(`${row},${at}`, "stone"))}</div>
    </div>
  ));
}

function grid(values: number[], columns: number, cell: Cell) {
  const areMarks = values.every((value) => value >= 0 && value <= 2);
  return (
    <div class="cells" style={{ "--columns": columns }}>
      {values.map((value, at) =>
        areMarks
          ? cell(String(at), `cell mark-${value}`, ["", "●", "○"][value])
          : cell(String(at), "cell", value),
      )}
    </div>
  );
}

export function Drawing({ part, shape, moves, offer }: Props) {
  const [pointed, setPointed] = useState<Spot>();
  const [asked, setAsked] = useState<{ cell: string; at: string }>();
  if (shape.kind === "numbers") {
    return (
      <p class="variable">
        <small>{shape.name}</small>
        <b>{part.at.slice(shape.start, shape.start + shape.length).join(", ")}</b>
      </p>
    );
  }
  const spots = spotsOn(shape, part, moves);
  const byCell = new Map<string, Spot[]>();
  for (const spot of spots) byCell.set(spot.cell, [...(byCell.get(spot.cell) ?? []), spot]);
  const rivals = asked?.at === String(part.at) ? byCell.get(asked.cell) : undefined;
  const previews = spots.filter(({ move }) => move === offer.previewed);
  const near = pointed?.cell ?? asked?.cell;
  const shown = previews.find(({ cell }) => cell === near) ?? previews[0];
  let stops = 0;

  function point(spot?: Spot) {
    setPointed(spot);
    offer.preview(spot?.move);
  }

  const cell: Cell = (id, classes, content) => {
    const here = byCell.get(id) ?? [];
    const isChanged = shown?.changes.length ? shown.changes.includes(id) : shown?.cell === id;
    const all = `${classes}${isChanged ? " changed" : ""}`;
    const first = here.find(({ move }) => offer.verdict(move) === "good") ?? here[0];
    if (!first) return <span class={all}>{content}</span>;
    return (
      <button
        type="button"
        class={all}
        data-verdict={offer.verdict(first.move)}
        aria-label={here.map(({ move }) => offer.label(move)).join(" / ")}
        aria-expanded={here.length > 1 ? here === rivals : undefined}
        tabIndex={stops++ === 0 ? 0 : -1}
        onPointerEnter={() => point(first)}
        onPointerLeave={() => point()}
        onFocus={() => point(first)}
        onBlur={() => point()}
        onClick={() =>
          here.length > 1 ? setAsked({ cell: id, at: String(part.at) }) : offer.make(first.move)
        }
      >
        {content}
      </button>
    );
  };

  return (
    <div class="drawing" onKeyDown={followArrows}>
      {shape.kind !== "board" && shape.name && <small>{shape.name}</small>}
      {shape.kind === "board"
        ? board(part, shape.width, shape.height, cell)
        : shape.kind === "grid"
          ? grid(numbersIn(part.at, shape), shape.columns, cell)
          : rows(numbersIn(part.at, shape), shape.kind === "rows" && shape.length > 1, cell)}
      {rivals && (
        <div
          key={asked?.cell}
          class="moves rivals"
          role="group"
          aria-label={t("Which move?")}
          ref={focusOnce}
        >
          <span>{t("Which move?")}</span>
          {rivals.map(({ move }) => (
            <MoveButton move={move} offer={offer} />
          ))}
        </div>
      )}
    </div>
  );
}

function focusOnce(group: HTMLElement | null) {
  group?.querySelector("button")?.focus();
}
