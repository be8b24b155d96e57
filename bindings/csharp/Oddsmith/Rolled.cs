using System;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

namespace Oddsmith
{
    /// <summary>What one roll gave. Amounts are worked out exactly, and then rounded to the nearest double.</summary>
    [SuppressMessage("Performance", "CA1815", Justification = "Two rolls are compared by what they gave.")]
    public readonly struct Rolled
    {
        private readonly Player? player;
        private readonly string[] outcomes;
        private readonly long serial;
        private readonly int index;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal Rolled(Player player, string[] outcomes, RollNumbers numbers)
        {
            this.player = player;
            this.outcomes = outcomes;
            serial = numbers.Serial;
            index = numbers.Index;
            Damage = numbers.Damage;
            Value = numbers.Value;
        }

        /// <summary>The first outcome, which for most tables is the only one, or null for nothing.</summary>
        public string? Outcome => Index == Table.Nothing ? null : outcomes[index];

        /// <summary>Its place in <see cref="Rules.Outcomes"/>, or <see cref="Table.Nothing"/>. A patch may change it.</summary>
        public int Index => player is null ? Table.Nothing : index;

        /// <summary>The damage of all rows taken, those without an outcome too.</summary>
        public double Damage { get; }

        /// <summary>The value of all rows taken, those without an outcome too.</summary>
        public double Value { get; }

        /// <summary>
        /// Every outcome that the roll passed through, in order. They are in a buffer of the player's, so read
        /// them before that player rolls again, or keep them with <c>ToArray</c>.
        /// </summary>
        /// <exception cref="InvalidOperationException">The player has rolled again, or is disposed.</exception>
        public ReadOnlySpan<Hit> Hits => player is null ? default : player.HitsOf(serial, outcomes);

        /// <summary>How many of an outcome it gave. This reads <see cref="Hits"/>.</summary>
        public ulong Got(string outcome)
        {
            ulong got = 0;
            foreach (Hit hit in Hits)
            {
                got += hit.Outcome == outcome ? Math.Min(hit.Count, ulong.MaxValue - got) : 0;
            }
            return got;
        }

        /// <summary>The first outcome, or <c>nothing</c>.</summary>
        public override string ToString() => Outcome ?? "nothing";
    }

    /// <summary>
    /// A <see cref="Rolled"/> without its references. A method that holds a lease cannot be inlined, and would
    /// call the collector for each reference that it returned, so a wrapper that is inlined adds them.
    /// </summary>
    internal readonly struct RollNumbers
    {
        public readonly long Serial;
        public readonly int Index;
        public readonly double Damage;
        public readonly double Value;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public unsafe RollNumbers(long serial, NativeRolled* rolled)
        {
            Serial = serial;
            Index = rolled->Index;
            Damage = rolled->Damage;
            Value = rolled->Value;
        }
    }

    /// <summary>A row that a roll took, and that has an outcome and a count above 0.</summary>
    [SuppressMessage("Performance", "CA1815", Justification = "Two hits are compared by what they gave.")]
    public readonly struct Hit
    {
        internal unsafe Hit(NativeHit* hit, string outcome)
        {
            Outcome = outcome;
            Index = hit->Index;
            Count = hit->Count;
            Damage = hit->Damage;
            Value = hit->Value;
        }

        /// <summary>The outcome.</summary>
        public string Outcome { get; }

        /// <summary>Its place in <see cref="Rules.Outcomes"/>. A patch may change it.</summary>
        public int Index { get; }

        /// <summary>The row's count.</summary>
        public ulong Count { get; }

        /// <summary>The row's own damage, over all its repeats.</summary>
        public double Damage { get; }

        /// <summary>The row's own value, over all its repeats.</summary>
        public double Value { get; }

        /// <summary>The count and the outcome, as in <c>3 x potion</c>.</summary>
        public override string ToString() => FormattableString.Invariant($"{Count} x {Outcome}");
    }
}
