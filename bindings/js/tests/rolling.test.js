import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import { load, Player, RoundTable, Stream, Table } from "oddsmith";

import { command } from "./command.js";

for (const name of ["attack", "genshin", "tetris", "chest", "star_force", "affixes"]) {
  test(`${name} rolls as the command does, and its save moves there and back`, () => {
    const [rules, seed] = [load(`example:${name}`), 2n ** 64n - 1n];
    const [table, player, tallied] = [rules.table(), new Player({ seed, stream: 3 }), new Player({ seed, stream: 3 })];
    const line = `roll example:${name} --times 300 --format json`;
    const batch = [...table.roll(new Player({ seed, stream: 3 }), { size: 300 })];
    const names = batch.map((index) => (index === Table.NOTHING ? null : table.outcomes[index]));
    for (const { outcomes, damage, value } of JSON.parse(command(`${line} --seed ${seed} --stream 3`)).rolls) {
      const rolled = table.roll(player);
      assert.equal(rolled.outcome, names.shift());
      const named = (/** @type {{ outcome: string, count: number }} */ hit) => [hit.outcome, hit.count];
      assert.deepEqual(rolled.hits.map(named), outcomes.map(named));
      assert.deepEqual([rolled.damage.exact, rolled.value.exact], [damage.exact, value.exact]);
    }
    table.tally(tallied, 300);
    writeFileSync("save.json", tallied.save());
    const { counts } = JSON.parse(command(`${line} --state save.json --tally`));
    assert.deepEqual(Array.from(table.tally(player, 300).values(), Number), Object.values(counts));
    assert.equal(Player.restore(rules, readFileSync("save.json", "utf8")).save(), player.save());
  });
}

test("a player's memory can be read, set and asked from", () => {
  const [banner, tap, player, other] = [load("example:genshin").table(), load("example:star_force").table(), new Player(), new Player()];
  assert.notEqual(player.seed, other.seed);
  player.setSince(banner, "five_star", 89);
  assert.equal(banner.odds({ player }).outcome("five_star").next.exact, "1");
  assert.equal(player.since(banner, "five_star"), 89);
  assert.throws(() => tap.roll(player), /last rolled other rules/);
  assert.match(Player.restore(load("example:attack"), player.save()).unplaced.join(), /five_star/);
  other.setVariable(tap, "star", 17);
  assert.equal(other.variable(tap, "star"), 17);
});

test("a round table rolls as a file of its weights does", () => {
  const [table, stream, player] = [new RoundTable([20, 5n, "30", 45]), new Stream(42), new Player({ seed: 42 })];
  const [batch, file] = [table.roll(stream, { size: 100 }), load("example:weights").table()];
  assert.deepEqual(Array.from(batch, (index) => `x${index + 1}`), Array.from(batch, () => file.roll(player).outcome));
  stream.position = 7;
  assert.deepEqual([table.roll(stream), stream.position], [batch[7], 8n]);
  assert.equal(table.adjust(0, "70%").chances[3]?.exact, "27/160");
});
