using System;
using System.Threading;
using System.Threading.Tasks;

namespace Oddsmith.Tests
{
    internal static class LifetimeTests
    {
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
