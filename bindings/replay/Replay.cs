using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;

[assembly: CLSCompliant(false)]

namespace Oddsmith.Replay
{
    /// <summary>What replay.rs does, through the C# wrapper.</summary>
    internal sealed class Replay
    {
        private const int Batch = 1000, Batches = 20;

        private readonly Queue<string> words;
        private readonly TextWriter output;
        private readonly Rules rules;
        private readonly ScenarioBuilder builder;
        private readonly RoundTable round;
        private readonly int[] indices = new int[Batch];
        private readonly Fraction[] bases = Enumerable.Range(0, Batch).Select(swing => Fraction.Percent(swing % 100)).ToArray();
        private Table table = null!;
        private VaryingTable varying = null!;

        private Replay(Queue<string> words, TextWriter output, Rules rules, RoundTable round, Player player)
        {
            (this.words, this.output, this.rules, this.round, Player) = (words, output, rules, round, player);
            builder = rules.NewScenario();
        }

        private Player Player { get; set; }

        private static void Main(string[] arguments)
        {
            CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
            using var output = new StreamWriter(Console.OpenStandardOutput());
            using Rules rules = Rules.Load(arguments[0], File.ReadAllBytes(arguments[0]), File.ReadAllBytes);
            using var plain = new RoundTable(20, 5, 30, 45);
            using RoundTable round = plain.Adjust(0, "70%");
            using var player = new Player(0);
            var replay = new Replay(new Queue<string>(arguments.AsSpan(1).ToArray()), output, rules, round, player);
            while (replay.words.Count > 0)
            {
                replay.Step(replay.Word());
            }
        }

        private static long Bits(double amount) => BitConverter.DoubleToInt64Bits(amount);

        private string Word() => words.Dequeue();

        private ulong Number() => ulong.Parse(Word(), CultureInfo.InvariantCulture);

        private Rolled Swing(int which) => varying.Roll(Player, bases.AsSpan(which, 1));

        private ulong Rolls()
        {
            ulong sum = 0;
            for (int i = 0; i < Batch; i++)
            {
                sum += (uint)table.Roll(Player).Index;
            }
            return sum;
        }

        private ulong Swings()
        {
            ulong sum = 0;
            for (int i = 0; i < Batch; i++)
            {
                sum += (uint)Swing(i).Index;
            }
            return sum;
        }

        private ulong Spins(RollStream stream)
        {
            ulong sum = 0;
            for (int i = 0; i < Batch; i++)
            {
                sum += (uint)round.Roll(stream);
            }
            return sum;
        }

        private void Step(string name)
        {
            switch (name)
            {
                case "set": builder.Set(Word(), Word()); break;
                case "buff": builder.Buff(Word()); break;
                case "pin": builder.Pin(Word(), Word()); break;
                case "adjust": builder.Adjust(Word(), Word()); break;
                case "table": ChooseTable(); break;
                case "vary": varying = table.Varying(Word()); break;
                case "seed": Player = new Player(Number(), (uint)Number()); break;
                case "save": File.WriteAllText(Word(), Player.Save()); break;
                case "restore": Restore(); break;
                case "odds": ShowOdds(); break;
                case "roll": Show((int)Number(), _ => table.Roll(Player)); break;
                case "swing": Show(Batch, Swing); break;
                case "batch": table.Roll(Player, indices); ShowIndices(); break;
                case "time-roll": Time(Rolls); break;
                case "time-swing": Time(Swings); break;
                case "time-batch": Time(() => { table.Roll(Player, indices); return (uint)indices[^1]; }); break;
                default: RoundStep(name); break;
            }
        }

        /// <summary>A step of the round table, which rolls from the player's stream.</summary>
        private void RoundStep(string name)
        {
            using RollStream stream = Player.CopyStream();
            switch (name)
            {
                case "round": output.WriteLine(round.Roll(stream)); round.Roll(stream, indices); ShowIndices(); break;
                case "time-round": Time(() => Spins(stream)); break;
                case "time-round-batch": Time(() => { round.Roll(stream, indices); return (uint)indices[^1]; }); break;
                default: throw new ArgumentException($"There is no step `{name}`.");
            }
            Player.SetStream(stream);
        }

        private void ChooseTable()
        {
            using Scenario scenario = builder.Build();
            table = scenario.GetTable(Word());
        }

        private void Restore()
        {
            Player = Player.Restore(rules, File.ReadAllText(Word()), out IReadOnlyList<string> unplaced);
            foreach (string lost in unplaced)
            {
                output.WriteLine(lost);
            }
        }

        private void Show(int times, Func<int, Rolled> roll)
        {
            for (int i = 0; i < times; i++)
            {
                Rolled rolled = roll(i);
                output.Write($"{rolled.Outcome ?? "-"} {(uint)rolled.Index} {Bits(rolled.Damage):x} {Bits(rolled.Value):x}");
                foreach (Hit hit in rolled.Hits)
                {
                    output.Write($", {hit.Outcome} {hit.Index} {hit.Count} {Bits(hit.Damage):x} {Bits(hit.Value):x}");
                }
                output.WriteLine();
            }
        }

        private void ShowIndices() => Array.ForEach(indices, index => output.WriteLine((uint)index));

        private void Show(params Quantity?[] quantities) => Array.ForEach(quantities, known =>
            output.WriteLine(known is null ? "none" : $"{Bits(known.Value):x} {Bits(known.Low):x} {Bits(known.High):x} {known.Exact ?? "-"}"));

        private void ShowOdds()
        {
            using Table after = table.After(Player);
            Odds odds = after.GetOdds();
            foreach (OutcomeOdds outcome in odds.Outcomes)
            {
                output.WriteLine(outcome.Outcome);
                Show(outcome.Chance, outcome.Next, outcome.Expected);
                if (outcome.Wait is Wait wait)
                {
                    Show(wait.Mean, wait.P50, wait.P90, wait.P99, wait.Max);
                }
            }
            Show(odds.Nothing, odds.Damage, odds.Value);
        }

        private void Time(Func<ulong> batch)
        {
            (long least, ulong sum) = (long.MaxValue, 0);
            for (ulong rounds = Number(); rounds > 0; rounds--)
            {
                long started = Stopwatch.GetTimestamp();
                for (int i = 0; i < Batches; i++)
                {
                    sum += batch();
                }
                least = Math.Min(least, Stopwatch.GetTimestamp() - started);
            }
            output.WriteLine($"{least * 1e9 / Stopwatch.Frequency / (Batches * Batch):F2} {sum}");
        }
    }
}
