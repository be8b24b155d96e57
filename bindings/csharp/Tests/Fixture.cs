using System;

namespace Oddsmith.Tests
{
    /// <summary>Some rules, one of their tables, and a new player.</summary>
    internal sealed class Fixture : IDisposable
    {
        public const string Toml = @"
stats = { luck = '10%' }
buffs.blessed.add = { luck = '15%' }
tables.chest.rows = [{ outcome = '宝石💎', chance = 'luck * (since(""宝石💎"") + 1)', value = 2.5 }]
tables.hoard.rows = [{ then = 'coin', weight = 1, count = 500 }]
tables.vault.rows = [{ then = 'hoard', weight = 1, count = 200 }]
tables.coin.rows = [{ outcome = 'coin', weight = 1, count = 2, damage = 3 }]
tables.fragile.rows = [{ outcome = 'x', chance = '0 / (2 - since(x))' }]
tables.flood.rows = [{ then = 'coin', weight = 1, count = 1e10 }]
tables.loot.mode = 'independent'
tables.loot.rows = [{ then = 'chest', chance = 1 }, { then = 'coin', chance = 'luck', count = '1d4' }]
";

        public const string Gem = "宝石💎";

        public Fixture(string table = "chest")
        {
            using Scenario scenario = Rules.NewScenario().Build();
            Table = scenario.GetTable(table);
        }

        public Rules Rules { get; } = Rules.Parse(Toml);

        public Table Table { get; }

        public Player Player { get; } = new Player(42);

        public void Dispose()
        {
            Rules.Dispose();
            Table.Dispose();
            Player.Dispose();
        }
    }
}
