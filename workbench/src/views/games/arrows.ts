// A board is one stop for Tab, and the arrow keys go from move to move on it.

export const ARROWS: Record<string, [right: number, down: number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

function middleOf(element: Element): [number, number] {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** Moves the focus to the nearest button in the arrow's direction, and by choice in its line. */
export function followArrows(event: KeyboardEvent & { currentTarget: HTMLElement }) {
  const arrow = ARROWS[event.key];
  if (!arrow) return;
  event.preventDefault();
  const buttons = [...event.currentTarget.querySelectorAll("button")];
  const from = buttons.find((button) => button === event.target);
  if (!from) return buttons[0]?.focus();
  const [[right, down], [x, y]] = [arrow, middleOf(from)];
  const distances = buttons.map((button) => {
    const [toX, toY] = middleOf(button);
    const ahead = (toX - x) * right + (toY - y) * down;
    const aside = Math.abs((toX - x) * down + (toY - y) * right);
    return ahead > 4 ? ahead + 3 * aside : Infinity;
  });
  const least = Math.min(...distances);
  if (least < Infinity) buttons[distances.indexOf(least)]?.focus();
}
