using System;
using System.Collections.Generic;
using System.Linq;

namespace Oddsmith
{
    /// <summary>A file's stats, buffs and tables, checked. It never changes, and threads may share it.</summary>
    /// <example>
    /// <code>
    /// using Rules rules = Rules.Load("combat.toml", File.ReadAllBytes("combat.toml"));
    /// using Scenario scenario = rules.NewScenario().Set("crit", "35%").Buff("evasion").Build();
    /// using Table attack = scenario.GetTable("attack");
    /// using var player = new Player(seed: 42);
    /// Rolled rolled = attack.Roll(player);
    /// </code>
    /// </example>
    public sealed class Rules : IDisposable
    {
        private unsafe Rules(IntPtr pointer)
        {
            Handle = new Handle(pointer, Native.oddsmith_rules_free, nameof(Rules));
            OddsmithException.Check(Native.oddsmith_rules_names(Handle, out NativeNames* names));
            Stats = Text.Decode(names->Stats);
            Buffs = Text.Decode(names->Buffs);
            Tables = Text.Decode(names->Tables);
            Outcomes = Text.Decode(names->Outcomes);
            OutcomeArray = Outcomes.ToArray();
            // The names are lent by the handle.
            GC.KeepAlive(Handle);
        }

        /// <summary>The stats' names, in file order.</summary>
        public IReadOnlyList<string> Stats { get; }

        /// <summary>The buffs' names, in file order.</summary>
        public IReadOnlyList<string> Buffs { get; }

        /// <summary>The tables' names, in file order.</summary>
        public IReadOnlyList<string> Tables { get; }

        /// <summary>Every outcome's name, once, in file order. <see cref="Rolled.Index"/> counts in this list.</summary>
        public IReadOnlyList<string> Outcomes { get; }

        internal Handle Handle { get; }

        /// <summary><see cref="Outcomes"/>, for a roll to read without a virtual call.</summary>
        internal string[] OutcomeArray { get; }

        /// <summary>Loads the text of a TOML file that includes no other.</summary>
        /// <exception cref="OddsmithException">It has faults.</exception>
        public static Rules Parse(string toml) =>
            Load("rules.toml", Text.Utf8.GetBytes(toml ?? throw new ArgumentNullException(nameof(toml))));

        /// <summary>Loads a TOML file that includes no other. <c>oddsmith export</c> makes one from any rules.</summary>
        /// <param name="name">The file's name, for messages.</param>
        /// <param name="bytes">Its contents.</param>
        /// <exception cref="OddsmithException">It has faults.</exception>
        public static unsafe Rules Load(string name, ReadOnlySpan<byte> bytes)
        {
            byte[] file = Text.Encode(name, nameof(name));
            fixed (byte* start = &Spans.Start(bytes))
            {
                OddsmithException.Check(Native.oddsmith_rules_load(file, start, (nuint)bytes.Length, out IntPtr rules));
                return new Rules(rules);
            }
        }

        /// <summary>Loads a TOML file and its includes. The library itself never opens a file.</summary>
        /// <param name="name">The file's name, for messages and for the folder of its includes.</param>
        /// <param name="bytes">Its contents.</param>
        /// <param name="read">
        /// Gives an include's contents, or null if there is no such file. It gets the include joined with
        /// <c>/</c> to the folder of the file that includes it. What it throws becomes the inner exception.
        /// </param>
        /// <exception cref="OddsmithException">A file has faults, or an include was not supplied.</exception>
        public static unsafe Rules Load(string name, ReadOnlySpan<byte> bytes, Func<string, byte[]?> read)
        {
            byte[] file = Text.Encode(name, nameof(name));
            using var includes = new Includes(read ?? throw new ArgumentNullException(nameof(read)));
            fixed (byte* start = &Spans.Start(bytes))
            {
                int status = Native.oddsmith_rules_load_with(
                    file, start, (nuint)bytes.Length, Includes.Callback, includes.Context, out IntPtr rules);
                OddsmithException.Check(status, includes.Thrown);
                return new Rules(rules);
            }
        }

        /// <summary>Starts a scenario in which every stat has its written value and no buff is on.</summary>
        public ScenarioBuilder NewScenario() => new ScenarioBuilder(this);

        /// <summary>Frees the rules. Scenarios, tables and players that were made from them go on working.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
