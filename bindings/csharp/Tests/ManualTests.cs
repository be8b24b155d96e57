using System.Collections.Generic;
using System.IO;

namespace Oddsmith.Tests
{
    internal static class ManualTests
    {
        /// <summary>.ci/bindings checks that docs/engines.md shows these lines.</summary>
        public static void TheExampleWorks()
        {
            using Rules rules = Rules.Load("attack.toml", File.ReadAllBytes("examples/attack.toml"));
            using Scenario scenario = rules.NewScenario().Set("crit", "35%").Buff("evasion").Build();
            using Table attack = scenario.GetTable("attack");
            using var player = new Player(seed: 42);

            Rolled rolled = attack.Roll(player); // rolled.Outcome is "dodge"
            double chance = attack.GetOdds()["crit"].Chance.Value; // 0.25

            using VaryingTable swing = attack.Varying("dodge");
            Rolled next = swing.Roll(player, stackalloc[] { Fraction.Percent(12) });

            string save = player.Save();
            using Player restored = Player.Restore(rules, save, out IReadOnlyList<string> unplaced);

            Assert.Equal(("dodge", 0.25, "dodge"), (rolled.Outcome, chance, next.Outcome));
            Assert.Equal((save, 0), (restored.Save(), unplaced.Count));
        }
    }
}
