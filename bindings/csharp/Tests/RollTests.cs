using System;
using System.Collections.Generic;

namespace Oddsmith.Tests
{
    internal static class RollTests
    {
        public static void ARoundTableRollsThePinnedIndices()
        {
            using var table = new RoundTable(20, 5, 30, 45);
            using RoundTable parsed = RoundTable.Parse("0.2", "5%", "3/10", "45e-2");
            using var stream = new RollStream(42);
            var indices = new int[20];
            indices[0] = table.Roll(stream);
            table.Roll(stream, Span<int>.Empty);
            parsed.Roll(stream, indices.AsSpan(1));
            Assert.Equal("32023222333333322321", string.Concat(indices));
            stream.Position = 19;
            Assert.Equal(1, table.Roll(stream));
        }

        public static void AdjustingKeepsTheOtherRowsInProportion()
        {
            using var table = new RoundTable(stackalloc long[] { 20, 5, 30, 45 });
            using RoundTable adjusted = table.Adjust(0, "70%");
            Assert.Equal(("3/160", 0.01875, 4), (adjusted.GetChance(1).Exact, adjusted.GetChance(1).Value, adjusted.Rows));
            Assert.Throws<ArgumentOutOfRangeException>(() => table.Adjust(-1, "1"));
            Assert.Throws<ArgumentOutOfRangeException>(() => table.GetChance(4));
            Assert.Fails(ErrorKind.Invalid, "from 0 to 1", () => table.Adjust(0, "70"));
            Assert.Fails(ErrorKind.Invalid, "-1", () => new RoundTable(1, -1).Dispose());
            Assert.Fails(ErrorKind.Invalid, "weight", () => new RoundTable().Dispose());
            Assert.Fails(ErrorKind.Invalid, "weight", () => RoundTable.Parse());
        }

        public static void RollsAllocateNothing()
        {
            using var loot = new Fixture("loot");
            using VaryingTable varying = loot.Table.Varying("luck");
            using var round = new RoundTable(20, 5, 30, 45);
            using var stream = new RollStream(1);
            long Allocated(int rolls)
            {
                Span<int> indices = stackalloc int[8];
                Span<Fraction> bases = stackalloc Fraction[1];
                ulong coins = 0;
                long before = GC.GetAllocatedBytesForCurrentThread();
                for (int i = 0; i < rolls; i++)
                {
                    bases[0] = Fraction.Percent(i % 100);
                    coins += loot.Table.Roll(loot.Player).Got("coin") + varying.Roll(loot.Player, bases).Got("coin");
                    loot.Table.Roll(loot.Player, indices);
                    round.Roll(stream, indices[round.Roll(stream)..]);
                }
                long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
                Assert.Equal(true, coins > 0);
                return allocated;
            }
            // The runtime allocates when it first binds a function.
            Allocated(100);
            Assert.Equal(0, Allocated(20_000));

            long start = GC.GetAllocatedBytesForCurrentThread();
            loot.Player.Save();
            Assert.Equal(true, GC.GetAllocatedBytesForCurrentThread() > start);
        }

        public static void HitsLastUntilTheNextRoll()
        {
            using var hoard = new Fixture("hoard");
            Rolled first = hoard.Table.Roll(hoard.Player);
            Assert.Equal((500, 1000UL, 0UL), (first.Hits.Length, first.Got("coin"), first.Got("x")));
            Assert.Equal(("2 x coin", 6.0), (first.Hits[499].ToString(), first.Hits[499].Damage));
            hoard.Table.Roll(hoard.Player);
            Assert.Contains("rolled again", Assert.Throws<InvalidOperationException>(() => first.Got("coin")).Message);
            Assert.Equal(("coin", 1, 3000.0), (first.Outcome, first.Index, first.Damage));
            Assert.Equal((Table.Nothing, 0, "nothing"), (default(Rolled).Index, default(Rolled).Hits.Length, default(Rolled).ToString()));
        }

        public static void AFailedRollLeavesThePlayerAsItWas()
        {
            using var fragile = new Fixture("fragile");
            using var flood = new Fixture("flood");
            using VaryingTable varying = fragile.Table.Varying("luck");
            Assert.Equal(Table.Nothing, fragile.Table.Roll(fragile.Player).Index);
            string before = fragile.Player.Save();
            Assert.Fails(ErrorKind.Invalid, "zero", () => fragile.Table.Roll(fragile.Player, new int[2]));
            Assert.Fails(ErrorKind.Limit, "draws", () => flood.Table.Roll(fragile.Player));
            Assert.Fails(ErrorKind.Invalid, "too few", () => varying.Roll(fragile.Player, default));
            Assert.Fails(ErrorKind.Invalid, "too many", () => varying.Roll(fragile.Player, new Fraction[] { 1, 2 }));
            Assert.Fails(ErrorKind.Invalid, "denominator", () => varying.Roll(fragile.Player, new Fraction[1]));
            Assert.Equal(before, fragile.Player.Save());
        }

        public static void MemoryMovesTheOdds()
        {
            using var chest = new Fixture();
            chest.Player.SetSince(chest.Table, Fixture.Gem, 4);
            using Table after = chest.Table.After(chest.Player);
            OutcomeOdds gem = after.GetOdds()[Fixture.Gem];
            Assert.Equal(("1/2", "6"), (gem.Next.Exact, gem.Wait?.Max?.Exact));
            Assert.Equal("1/10", chest.Table.GetOdds()[Fixture.Gem].Next.Exact);
            Assert.Throws<KeyNotFoundException>(() => _ = after.GetOdds()["gem"]);
            Assert.Fails(ErrorKind.Limit, "states", () => after.GetOdds(maxStates: 2));
        }

        public static void VariablesAreReadSetRolledAndSaved()
        {
            using Rules rules = Rules.Parse("state.star = 12\ntables.tap.rows = [{ weight = 1, do = ['star += 1'] }]");
            using Scenario scenario = rules.NewScenario().Build();
            using Table tap = scenario.GetTable("tap");
            using var player = new Player(42);
            Assert.Equal(12L, player.GetVariable(tap, "star"));
            player.SetVariable(tap, "star", -(1L << 53));
            tap.Roll(player);
            Assert.Fails(ErrorKind.Limit, "2^53", () => player.SetVariable(tap, "star", long.MinValue));
            Assert.Fails(ErrorKind.Invalid, "`stra`", () => player.GetVariable(tap, "stra"));
            using Player restored = Player.Restore(rules, player.Save(), out _);
            Assert.Equal(1 - (1L << 53), restored.GetVariable(tap, "star"));
        }

        public static void ACopyAndASaveHoldTheWholePlayer()
        {
            using var chest = new Fixture();
            using var far = new RollStream(ulong.MaxValue, uint.MaxValue) { Position = ulong.MaxValue - 1 };
            chest.Player.SetSince(chest.Table, Fixture.Gem, 4);
            using Player copy = chest.Player.Clone();
            copy.SetStream(far);
            using Player restored = Player.Restore(chest.Rules, copy.Save(), out IReadOnlyList<string> unplaced);
            using RollStream stream = restored.CopyStream(), original = chest.Player.CopyStream();
            Assert.Equal((ulong.MaxValue, uint.MaxValue, ulong.MaxValue - 1), (stream.Seed, stream.Number, stream.Position));
            Assert.Equal((4UL, 0, 42UL), (restored.GetSince(chest.Table, Fixture.Gem), unplaced.Count, original.Seed));

            using Rules patched = Rules.Parse("tables.chest.rows = [{ outcome = 'a', weight = 1 }]");
            Player.Restore(patched, copy.Save(), out unplaced).Dispose();
            Assert.Contains(Fixture.Gem, unplaced[0]);
        }
    }
}
