import { useState } from "preact/hooks";
import type { Move } from "./jobs";
import { t } from "../../i18n";
import { ShowMore } from "../../ui/controls";
import { followArrows } from "./arrows";
import type { Made } from "./history";

export type Verdict = "good" | "even" | "bad";

/** What the board and the list of moves share. */
export interface Offer {
  make: (move: Made) => void;
  preview: (move?: Move) => void;
  previewed?: Move;
  /** There is one only while hints are on. */
  verdict: (move: Move) => Verdict | undefined;
  label: (move: Move) => string;
}

const SIGNS = { good: "✓", even: "=", bad: "" };

export function MoveButton(props: { move: Move; offer: Offer; isSkipped?: boolean }) {
  const { move, offer } = props;
  const verdict = offer.verdict(move);
  return (
    <button
      type="button"
      class="move"
      data-verdict={verdict}
      aria-label={offer.label(move)}
      title={move.position}
      tabIndex={props.isSkipped ? -1 : 0}
      onPointerEnter={() => offer.preview(move)}
      onPointerLeave={() => offer.preview()}
      onFocus={() => offer.preview(move)}
      onBlur={() => offer.preview()}
      onClick={() => offer.make(move)}
    >
      {verdict && SIGNS[verdict]} {move.name}
      {move.score !== null && (
        <small> {move.gain.startsWith("-") ? move.gain : `+${move.gain}`}</small>
      )}
    </button>
  );
}

/** The legal moves by name. With hints, the best come first. */
export function Moves({ moves, offer }: { moves: Move[]; offer: Offer }) {
  const [limit, setLimit] = useState(24);
  const rank = (move: Move) => ["good", "even", "bad"].indexOf(offer.verdict(move) ?? "bad");
  const sorted = moves.toSorted((a, b) => rank(a) - rank(b));
  return (
    <div class="moves" role="group" aria-label={t("Legal moves")} onKeyDown={followArrows}>
      {sorted.slice(0, limit).map((move, at) => (
        <MoveButton move={move} offer={offer} isSkipped={at > 0} />
      ))}
      <ShowMore length={moves.length} limit={limit} onLimit={setLimit} />
    </div>
  );
}
