using System;
using System.Runtime.CompilerServices;

namespace Oddsmith
{
    /// <summary>
    /// A <see cref="Table"/> some of whose stats are given with each roll, as when each attacker swings at
    /// each target. That is much faster than a scenario for each roll. One thread may use it at a time.
    /// </summary>
    /// <example>
    /// <code>
    /// using VaryingTable swing = attack.Varying("dodge", "crit");
    /// Rolled rolled = swing.Roll(player, stackalloc[] { Fraction.Percent(12), new Fraction(255, 1000) });
    /// </code>
    /// </example>
    public sealed class VaryingTable : IDisposable
    {
        private readonly TableHandle handle;
        private readonly string[] outcomes;

        internal VaryingTable(IntPtr pointer, string[] outcomes)
        {
            handle = new TableHandle(pointer, Native.oddsmith_varying_table_free, nameof(VaryingTable));
            this.outcomes = outcomes;
        }

        /// <summary>Rolls once, with a base for each stat that was named, in the same order. It allocates nothing.</summary>
        /// <exception cref="OddsmithException">There are too few or too many bases, or the roll fails. The player is then as before.</exception>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Rolled Roll(Player player, ReadOnlySpan<Fraction> bases) => new Rolled(player, outcomes, RollOnce(player, bases));

        /// <summary>Frees the table.</summary>
        public void Dispose() => handle.Dispose();

        private unsafe RollNumbers RollOnce(Player player, ReadOnlySpan<Fraction> bases)
        {
            using RollLease lease = handle.Take((player ?? throw new ArgumentNullException(nameof(player))).Handle);
            fixed (Fraction* start = &Spans.Start(bases))
            {
                NativeRolled* rolled;
                OddsmithException.Check(Native.oddsmith_varying_table_roll(lease.Table, lease.Roller, start, (nuint)bases.Length, &rolled));
                return player.Hold(rolled);
            }
        }
    }
}
