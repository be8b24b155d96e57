import type { Page } from "@playwright/test";
import {
  answer,
  commandsAnswer,
  downloaded,
  expect,
  openExample,
  openFiles,
  shell,
  show,
  test,
} from "./bench";

const status = (page: Page) => page.locator(".play .status");
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const onBoard = (page: Page, name: string) =>
  page.locator(".parts").getByRole("button", { name, exact: true });
const standsAt = (page: Page, position: string) =>
  expect(page.getByRole("group", { name: `The position ${position}`, exact: true })).toBeVisible();

async function start(page: Page, position: string, mode = "Play") {
  await show(page, "Games");
  await page.getByLabel("Position", { exact: true }).fill(position);
  await page.getByRole("radio", { name: mode, exact: true }).check();
  await answer(page);
}

/** The lost positions that the map draws, as `x,y` from its lower left corner. */
function lostCells(page: Page): Promise<string[]> {
  return page.locator(".plane svg svg").evaluate((svg: SVGSVGElement) => {
    const { width, height } = svg.viewBox.baseVal;
    const path = svg.querySelector<SVGPathElement>("[data-outcome=l]");
    const all = Array.from({ length: width * height }, (_, at) => [
      Math.floor(at / height),
      at % height,
    ]);
    return all
      .filter(([x = 0, y = 0]) => path?.isPointInFill(new DOMPoint(x + 0.5, height - y - 0.5)))
      .map(String);
  });
}

test("a piece is played on the board, with the command's hints, undo and a reload", async ({
  page,
}) => {
  await start(page, "queen@5,8");
  await expect(page.locator(".squares button")).toHaveCount(18);
  await button(page, "Hint").click();
  const { names } = await commandsAnswer<{ names: string[] }>(page);
  await expect(page.locator(".moves [data-verdict=good]")).toHaveText(
    names.map((name) => `✓ ${name}`),
  );

  await onBoard(page, "to 5,7 (loses)").click();
  await expect(status(page)).toHaveText("Your move. The solver played “to 3,5”.");
  await page.reload();
  await standsAt(page, "queen@3,5");
  await button(page, "Undo").click();
  await standsAt(page, "queen@5,8");
  await expect(button(page, "Undo")).toBeDisabled();
});

test("a piece keeps to its board, and may lose by being stuck", async ({ page }) => {
  await start(page, "knight@0,3");
  await expect(status(page)).toHaveText("It is a draw.");
  await button(page, "More rules").click();
  await page.getByRole("switch", { name: "A stuck piece loses" }).check();
  await page.getByLabel("Board").fill("5x6");
  await expect(status(page)).toHaveText("The solver wins.");
  await expect(page.locator(".squares .square")).toHaveCount(30);
  expect(await commandsAnswer(page)).toMatchObject({ outcome: "lose" });
});

test("heaps are played by keyboard, and the last move can lose", async ({ page }) => {
  await start(page, "nim@1,2");
  await onBoard(page, "take 1 from heap 1").focus();
  for (const key of ["ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect(status(page)).toContainText("Your move. The solver played “take 1");
  await answer(page);
  for (const key of ["ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect(status(page)).toContainText("You win!");

  await start(page, "nim@1");
  await page.getByRole("switch", { name: "The last move loses" }).check();
  await onBoard(page, "take 1").click();
  await expect(status(page)).toContainText("The solver wins.");
  await page.getByRole("switch", { name: "The solver starts" }).check();
  await expect(status(page)).toContainText("You win!");
});

test("a pin with two moves asks which, and a huge heap takes a typed move", async ({ page }) => {
  await start(page, "kayles@7");
  await page.locator(".heap button").nth(2).click();
  await page.getByRole("group", { name: "Which move?" }).getByText("take 2 leaving 2,3").click();
  await expect(page.locator(".played li").first()).toHaveText("You take 2 leaving 2,3");

  await start(page, "nim@1e30,5");
  await page.getByLabel("Type a move").fill("take 9 from heap 2");
  await button(page, "Move").click();
  await expect(page.getByRole("alert")).toContainText("is not one move");
  await page.getByLabel("Type a move").fill("take 1 from heap 2");
  await page.keyboard.press("Enter");
  await standsAt(page, "nim@4,4");
});

test("games from files are drawn as grids and rows, and may keep score", async ({ page }) => {
  await openExample(page, "tictactoe");
  await onBoard(page, "mark 0").click();
  await expect(status(page)).toContainText("The solver played “mark 4”.");
  await expect(page.locator(".cells .cell")).toHaveText(["●", "", "", "", "○", "", "", "", ""]);

  await openExample(page, "chomp");
  await expect(page.locator(".stone")).toHaveCount(80);
  await expect(page.locator("button.stone")).toHaveCount(79);

  await openExample(page, "ends");
  await button(page, "right").click();
  await button(page, "left").click();
  await expect(status(page)).toContainText("You win!");
  await expect(page.locator(".play")).toContainText("Gains: you 8, the solver 5.");
});

test("a move's name stays text, and a broken position gives a message", async ({ page }) => {
  const name = "<img src=x onerror=alert(1)>";
  await openFiles(page, {
    "my game.toml": `game.state.n = 1\ngame.moves."${name}" = { when = "n", do = ["n = 0"] }`,
  });
  await button(page, name).click();
  await expect(page.locator(".played")).toHaveText(`You ${name}`);
  await page.getByLabel("Position", { exact: true }).fill("qeen@1,1");
  await expect(page.getByRole("alert")).toContainText("queen");
  await expect(page.locator(".parts button")).toHaveCount(0);
});

test("the map is the command's, and can be zoomed, dragged, picked and played", async ({
  page,
}) => {
  await start(page, "queen@1,1", "Map");
  const line = await page.locator(".command code").first().innerText();
  const lost = shell(`${line} --only lose`).trim().split("\n");
  expect(await lostCells(page)).toEqual(lost.map((cell) => cell.split(" ")[0]));
  expect(String(await downloaded(page, button(page, "CSV")))).toBe(shell(`${line} --format csv`));
  const guess = JSON.parse(shell("oddsmith map queen --guess --format json")) as {
    guesses: { rule: string }[];
  };
  await expect(page.locator(".rule code")).toHaveText(guess.guesses.map(({ rule }) => rule));

  const map = page.getByRole("application");
  await button(page, "Zoom out").click();
  await expect(page.getByLabel("Range of x")).toHaveValue("0..47");
  await answer(page);
  const box = (await page.locator(".plane svg svg .mesh").boundingBox())!;
  const size = box.width / 48;
  await page.mouse.click(box.x + 5.5 * size, box.y + box.height - 8.5 * size);
  await expect(page.getByRole("region", { name: "queen@5,8" })).toContainText(
    "A best move is “to 4,7”.",
  );
  await page.mouse.down();
  await page.mouse.move(box.x + 1.5 * size, box.y + box.height - 6.5 * size, { steps: 3 });
  await page.mouse.up();
  await expect(page.getByLabel("Range of x")).toHaveValue("4..51");
  await expect(page.getByLabel("Range of y")).toHaveValue("2..34");

  // The pair that differs by 10^18.
  await page.getByLabel("Range of x").fill("1618033988749894847");
  await page.getByLabel("Range of y").fill("2618033988749894848");
  await answer(page);
  await map.press("ArrowRight");
  await expect(page.locator(".plane .reading")).toHaveText(
    "x = 1618033988749894848, y = 2618033988749894848 · Loss",
  );
  await map.press("Enter");
  await answer(page);
  await button(page, "Play from here").click();
  await standsAt(page, "queen@1618033988749894848,2618033988749894848");
});

test("heaps and files have maps, with Grundy values and a guess", async ({ page }) => {
  await start(page, "kayles@5", "Map");
  await page.getByRole("switch", { name: "Grundy values" }).check();
  const { cells } = await commandsAnswer<{ cells: { grundy: string }[] }>(page);
  await expect(page.locator(".cells-of-map text")).toHaveText(cells.map(({ grundy }) => grundy));

  await openExample(page, "fibonacci");
  await page.getByRole("radio", { name: "Map" }).check();
  await page.getByLabel("Range of n").fill("2..21");
  await button(page, "Guess the rule").click();
  await expect(page.locator(".rule")).toContainText("Conjecture");
  await answer(page);
  // 2, 3, 5, 8, 13 and 21, in two rows of ten.
  expect(await lostCells(page)).toEqual(["0,1", "1,0", "1,1", "3,1", "6,1", "9,0"]);
});
