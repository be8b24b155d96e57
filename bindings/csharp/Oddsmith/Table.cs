using System;
using System.Runtime.CompilerServices;

namespace Oddsmith
{
    /// <summary>One table of a <see cref="Scenario"/>. Threads may share it: all that a roll changes is in the <see cref="Player"/>.</summary>
    public sealed class Table : IDisposable
    {
        /// <summary>The index of a roll that gave no outcome.</summary>
        public const int Nothing = -1;

        private readonly string[] outcomes;

        internal Table(IntPtr pointer, string[] outcomes)
        {
            Handle = new TableHandle(pointer, Native.oddsmith_table_free, nameof(Table));
            this.outcomes = outcomes;
        }

        internal TableHandle Handle { get; }

        /// <summary>Rolls once, and allocates nothing.</summary>
        /// <exception cref="OddsmithException">A formula fails, or the roll would pass 10 million draws. The player is then as before.</exception>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Rolled Roll(Player player) => new Rolled(player, outcomes, RollOnce(player));

        /// <summary>Fills a span with the <see cref="Rolled.Index"/> of so many rolls: the same rolls as one at a time, faster.</summary>
        /// <exception cref="OddsmithException">A roll fails. The player is then as before the first.</exception>
        public unsafe void Roll(Player player, Span<int> indices)
        {
            using Lease lease = (player ?? throw new ArgumentNullException(nameof(player))).Handle.Lease();
            fixed (int* start = &Spans.Start<int>(indices))
            {
                OddsmithException.Check(Native.oddsmith_table_roll_into(Handle, lease.Pointer, start, (nuint)indices.Length));
            }
        }

        /// <summary>This table, with the bases of these stats left to be given with each roll.</summary>
        /// <exception cref="OddsmithException">There is no such stat, or one is named twice.</exception>
        public unsafe VaryingTable Varying(params string[] stats)
        {
            int Make(IntPtr* names, nuint count, out IntPtr varying) =>
                Native.oddsmith_varying_table_new(Handle, names, count, out varying);
            return new VaryingTable(Text.Call(Make, stats, nameof(stats)), outcomes);
        }

        /// <summary>This table, with its odds starting from this player's memory instead of a new player's.</summary>
        /// <exception cref="OddsmithException">The player last rolled other rules, and has memory that these have no place for.</exception>
        public Table After(Player player)
        {
            using Lease lease = (player ?? throw new ArgumentNullException(nameof(player))).Handle.Lease();
            OddsmithException.Check(Native.oddsmith_table_after(Handle, lease.Pointer, out IntPtr after));
            return new Table(after, outcomes);
        }

        /// <summary>Each outcome's chance, mean count and wait. With memory this can take long.</summary>
        /// <param name="maxStates">The most states of memory to work through. 0 stands for the default of 20 million.</param>
        /// <exception cref="OddsmithException">A formula fails, or the memory has too many states.</exception>
        public unsafe Odds GetOdds(ulong maxStates = 0)
        {
            OddsmithException.Check(Native.oddsmith_table_odds(Handle, maxStates, out NativeOdds* odds));
            try
            {
                return new Odds(odds);
            }
            finally
            {
                Native.oddsmith_odds_free(odds);
            }
        }

        /// <summary>Frees the table. It waits for a roll that another thread has started.</summary>
        public void Dispose() => Handle.Dispose();

        private unsafe RollNumbers RollOnce(Player player)
        {
            using RollLease lease = Handle.Share((player ?? throw new ArgumentNullException(nameof(player))).Handle);
            NativeRolled* rolled;
            OddsmithException.Check(Native.oddsmith_table_roll(lease.Table, lease.Roller, &rolled));
            return player.Hold(rolled);
        }
    }
}
