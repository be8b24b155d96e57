using System;
using System.Globalization;
using System.IO;
using System.Text;

namespace Oddsmith.Tests
{
    internal static class RulesTests
    {
        public static void NamesComeInFileOrder()
        {
            using Rules rules = Rules.Parse(Fixture.Toml);
            Assert.Equal("luck", string.Join(" ", rules.Stats));
            Assert.Equal("blessed", string.Join(" ", rules.Buffs));
            Assert.Equal("chest hoard vault coin fragile flood loot", string.Join(" ", rules.Tables));
            Assert.Equal($"{Fixture.Gem} coin x", string.Join(" ", rules.Outcomes));
        }

        public static void AFileAsWindowsSavesItLoads()
        {
            using Rules rules = Rules.Parse("\uFEFF" + Fixture.Toml.Replace("\n", "\r\n", StringComparison.Ordinal));
            Assert.Equal(Fixture.Gem, rules.Outcomes[0]);
        }

        public static void AFaultHasAPlaceACauseAndACure()
        {
            OddsmithException fault = Assert.Fails(ErrorKind.Invalid, "^^^^^", () => Rules.Parse("stats.dodge = 0\nstats.b = 'ddoge'"));
            Assert.Equal(("rules.toml", 2, 12, "did you mean `dodge`?"), (fault.File, fault.Line, fault.Column, fault.Hint));
            Assert.Equal(fault.Cause, fault.Message.Split('\n')[0]);
        }

        public static void IncludesComeFromTheCaller()
        {
            byte[] main = Encoding.UTF8.GetBytes("include = ['宝.toml', 'empty.toml']");
            static byte[]? Read(string name)
            {
                GC.Collect();
                return name == "loot/宝.toml" ? Encoding.UTF8.GetBytes(Fixture.Toml) : name == "loot/empty.toml" ? Array.Empty<byte>() : null;
            }
            using Rules rules = Rules.Load("loot/main.toml", main, Read);
            Assert.Equal("chest", rules.Tables[0]);
            Assert.Fails(ErrorKind.IO, "宝.toml", () => Rules.Load("main.toml", main, Read));
            Assert.Fails(ErrorKind.IO, "宝.toml", () => Rules.Load("loot/main.toml", main));

            var thrown = new IOException();
            OddsmithException fault = Assert.Fails(ErrorKind.IO, "main.toml:1", () => Rules.Load("main.toml", main, _ => throw thrown));
            Assert.Equal<Exception>(thrown, fault.InnerException);
        }

        public static void NumbersAreExactInEveryCulture()
        {
            var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            (culture.NumberFormat.NumberDecimalSeparator, culture.NumberFormat.NegativeSign) = (",", "~");
            CultureInfo.CurrentCulture = culture;
            using Rules rules = Rules.Parse(Fixture.Toml);
            static string Luck(ScenarioBuilder builder)
            {
                using Scenario scenario = builder.Build();
                return scenario.GetStat("luck").ToString();
            }
            Assert.Equal("7/20", Luck(rules.NewScenario().Set("luck", "35%")));
            Assert.Equal("7/20", Luck(rules.NewScenario().Set("luck", 0.35)));
            Assert.Equal("7/20", Luck(rules.NewScenario().Set("luck", 0.35f)));
            Assert.Equal("1/100000000", Luck(rules.NewScenario().Set("luck", 1e-8f)));
            Assert.Equal("16777215", Luck(rules.NewScenario().Set("luck", 16777215f)));
            Assert.Equal("-1/3", Luck(rules.NewScenario().Set("luck", new Fraction(-2, 6).ToString())));
            Assert.Equal("-9007199254740993", Luck(rules.NewScenario().Set("luck", -9007199254740993)));
            Assert.Equal("1/4", Luck(rules.NewScenario().Buff("blessed")));
            Assert.Fails(ErrorKind.Invalid, "NaN", () => rules.NewScenario().Set("luck", float.NaN).Build());
            Assert.Fails(ErrorKind.Invalid, "did you mean `blessed`?", () => rules.NewScenario().Buff("blesed").Build());
            CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        }

        public static void TextThatCannotCrossIsRefused()
        {
            using Rules rules = Rules.Parse(Fixture.Toml);
            Assert.Equal("buff", Assert.Throws<ArgumentNullException>(() => rules.NewScenario().Buff(null!)).ParamName);
            Assert.Throws<ArgumentException>(() => rules.NewScenario().Buff("blessed\0not"));
            Assert.Throws<ArgumentException>(() => rules.NewScenario().Buff("\ud83d"));
            Assert.Throws<ArgumentNullException>(() => RoundTable.Parse("1", null!));
            foreach (string save in new[] { "", "\0\0\0", "{" })
            {
                Assert.Fails(ErrorKind.Invalid, "save", () => Player.Restore(rules, save, out _));
            }
        }
    }
}
