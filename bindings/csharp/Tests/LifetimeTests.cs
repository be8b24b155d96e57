using System;
using System.Threading;
using System.Threading.Tasks;

namespace Oddsmith.Tests
{
    internal static class LifetimeTests
    {
        private const double VaultDamage = 200 * 500 * 2 * 3;

        public static void ADisposedObjectThrows()
        {
            using var chest = new Fixture();
            using var other = new Player(1);
            using VaryingTable varying = chest.Table.Varying();
            Rolled rolled = chest.Table.Roll(chest.Player);
            chest.Dispose();
            Assert.Throws<ObjectDisposedException>(() => chest.Rules.NewScenario().Build());
            Assert.Throws<ObjectDisposedException>(() => chest.Table.Roll(other));
            Assert.Throws<ObjectDisposedException>(() => varying.Roll(chest.Player, default));
            Assert.Throws<ObjectDisposedException>(() => rolled.Got("coin"));
            Assert.Throws<ArgumentNullException>(() => chest.Table.Roll(null!));
            Assert.Equal(0UL, varying.Roll(other, default).Got("coin"));
        }

        public static void ATableOutlivesRulesThatAreCollected()
        {
            using Table coin = Task.Run(() => Rules.Parse(Fixture.Toml).NewScenario().Build().GetTable("coin")).Result;
            using var player = new Player(1);
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Assert.Equal(2UL, coin.Roll(player).Got("coin"));
        }

        public static void ThreadsShareATable()
        {
            using var loot = new Fixture("loot");
            var saves = new string[4];
            Parallel.For(0, saves.Length, thread =>
            {
                using var player = new Player(42);
                for (int i = 0; i < 20_000; i++)
                {
                    loot.Table.Roll(player);
                }
                saves[thread] = player.Save();
            });
            loot.Table.Roll(loot.Player, new int[20_000]);
            Array.ForEach(saves, save => Assert.Equal(loot.Player.Save(), save));
        }

        public static void ARaceForAPlayerThrowsAndDisposingWaits()
        {
            using var chest = new Fixture();
            Exception? ended = null;
            var roller = new Thread(() =>
            {
                var indices = new int[100_000];
                while (ended is not ObjectDisposedException)
                {
                    ended = Attempt(() => chest.Table.Roll(chest.Player, indices));
                }
            });
            roller.Start();
            bool raced = SpinWait.SpinUntil(() => Attempt(() => chest.Player.Save()) is not null, TimeSpan.FromMinutes(1));
            chest.Player.Dispose();
            roller.Join();
            Assert.Equal((true, nameof(Player)), (raced, (ended as ObjectDisposedException)?.ObjectName));
        }

        public static void ARefusedRollHoldsNeitherTheTableNorTheStream()
        {
            using RoundTable first = new RoundTable(1), second = new RoundTable(0, 1);
            using RollStream stream = new RollStream(1), other = new RollStream(2);
            first.Dispose();
            Assert.Equal(nameof(RoundTable), Assert.Throws<ObjectDisposedException>(() => first.Roll(stream)).ObjectName);
            Assert.Equal((1, 1UL), (second.Roll(stream), stream.Position));
            other.Dispose();
            Assert.Equal(nameof(RollStream), Assert.Throws<ObjectDisposedException>(() => second.Roll(other)).ObjectName);
            Assert.Equal(true, Task.Run(second.Dispose).Wait(TimeSpan.FromMinutes(1)));
        }

        public static void DisposingOfATableWaitsForItsRoll()
        {
            using var vault = new Fixture("vault");
            vault.Rules.Dispose();
            Assert.Equal(nameof(Table), DisposeDuringRoll(vault.Table, () => vault.Table.Roll(vault.Player), () => vault.Player.Save()));
        }

        public static void ARaceForAVaryingTableThrowsAndDisposingWaits()
        {
            using var vault = new Fixture("vault");
            using var other = new Player(1);
            using VaryingTable varying = vault.Table.Varying();
            vault.Rules.Dispose();
            vault.Table.Dispose();
            Rolled Roll(Player player) => varying.Roll(player, default);
            Assert.Equal(nameof(VaryingTable), DisposeDuringRoll(varying, () => Roll(vault.Player), () => Roll(other)));
        }

        public static void AVaryingTablePassesBetweenThreads()
        {
            using Fixture passed = new Fixture(), kept = new Fixture();
            using VaryingTable varying = passed.Table.Varying();
            for (int i = 0; i < 10; i++)
            {
                var thread = new Thread(() => varying.Roll(passed.Player, default));
                thread.Start();
                thread.Join();
                varying.Roll(passed.Player, default);
                GC.Collect();
            }
            kept.Table.Roll(kept.Player, new int[20]);
            Assert.Equal(kept.Player.Save(), passed.Player.Save());
        }

        /// <summary>
        /// Disposes of the last owner of some rules while another thread rolls `vault`, which `probe` shows by being
        /// refused. Every roll must be whole. Returns the name of the object whose disposal stopped the thread.
        /// </summary>
        private static string? DisposeDuringRoll(IDisposable table, Func<Rolled> roll, Action probe)
        {
            (Exception? ended, int whole, int broken) = (null, 0, 0);
            var roller = new Thread(() =>
            {
                while (ended is not ObjectDisposedException)
                {
                    ended = Attempt(() => Interlocked.Increment(ref roll().Damage == VaultDamage ? ref whole : ref broken));
                }
            });
            roller.Start();
            bool raced = SpinWait.SpinUntil(() => Volatile.Read(ref whole) > 0 && Attempt(probe) is not null, TimeSpan.FromMinutes(1));
            table.Dispose();
            // Other rules take whatever memory was freed.
            using var loot = new Fixture("loot");
            loot.Table.Roll(loot.Player);
            roller.Join();
            Assert.Equal((true, 0), (raced, broken));
            return (ended as ObjectDisposedException)?.ObjectName;
        }

        private static InvalidOperationException? Attempt(Action action)
        {
            try
            {
                action();
                return null;
            }
            catch (InvalidOperationException refusal)
            {
                return refusal;
            }
        }
    }
}
