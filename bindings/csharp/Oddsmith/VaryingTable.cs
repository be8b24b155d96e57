using System;
using System.Collections.Generic;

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
        private readonly Handle handle;
        private readonly IReadOnlyList<string> outcomes;

        internal VaryingTable(IntPtr pointer, IReadOnlyList<string> outcomes)
        {
            handle = new Handle(pointer, Native.oddsmith_varying_table_free, nameof(VaryingTable));
            this.outcomes = outcomes;
        }

        /// <summary>Rolls once, with a base for each stat that was named, in the same order. It allocates nothing.</summary>
        /// <exception cref="OddsmithException">There are too few or too many bases, or the roll fails. The player is then as before.</exception>
        public unsafe Rolled Roll(Player player, ReadOnlySpan<Fraction> bases)
        {
            using Lease lease = (player ?? throw new ArgumentNullException(nameof(player))).Handle.Lease();
            using Lease own = handle.Lease();
            fixed (Fraction* start = &Spans.Start(bases))
            {
                OddsmithException.Check(
                    Native.oddsmith_varying_table_roll(own.Pointer, lease.Pointer, start, (nuint)bases.Length, out NativeRolled* rolled));
                return player.Hold(rolled, outcomes);
            }
        }

        /// <summary>Frees the table.</summary>
        public void Dispose() => handle.Dispose();
    }
}
