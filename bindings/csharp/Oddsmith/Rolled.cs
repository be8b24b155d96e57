using System;
using System.Diagnostics.CodeAnalysis;

namespace Oddsmith
{
    /// <summary>What one roll gave. Amounts are worked out exactly, and then rounded to the nearest double.</summary>
    [SuppressMessage("Performance", "CA1815", Justification = "Two rolls are compared by what they gave.")]
    public readonly struct Rolled
    {
        private readonly Player? player;
        private readonly long serial;
        private readonly int index;

        internal Rolled(Player player, long serial, string? outcome, int index, double damage, double value)
        {
            this.player = player;
            this.serial = serial;
            this.index = index;
            Outcome = outcome;
            Damage = damage;
            Value = value;
        }

        /// <summary>The first outcome, which for most tables is the only one, or null for nothing.</summary>
        public string? Outcome { get; }

        /// <summary>Its place in <see cref="Rules.Outcomes"/>, or <see cref="Table.Nothing"/>. A patch may change it.</summary>
        public int Index => Outcome is null ? Table.Nothing : index;

        /// <summary>The damage of all rows taken, those without an outcome too.</summary>
        public double Damage { get; }

        /// <summary>The value of all rows taken, those without an outcome too.</summary>
        public double Value { get; }

        /// <summary>
        /// Every outcome that the roll passed through, in order. They are in a buffer of the player's, so read
        /// them before that player rolls again, or keep them with <c>ToArray</c>.
        /// </summary>
        /// <exception cref="InvalidOperationException">The player has rolled again, or is disposed.</exception>
        public ReadOnlySpan<Hit> Hits => player is null ? default : player.HitsOf(serial);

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
