using System;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Oddsmith
{
    /// <summary>The handle of a table, whose rolls cost one atomic operation: the lease of the player or the stream.</summary>
    /// <remarks>
    /// A roll sets its thread's <see cref="Hazard"/>, takes that lease, and then checks that it may use the table.
    /// Whoever disposes of the table, or takes it from another thread, first fails that check for later rolls, and
    /// then reads the hazards. Both have a full fence between their write and their read, so one sees the other.
    /// </remarks>
    internal sealed class TableHandle : Handle
    {
        // The only thread whose Take succeeds. It changes under this handle's own lease.
        private volatile Hazard? taker;

        public TableHandle(IntPtr pointer, Action<IntPtr> free, string owner) : base(pointer, free, owner)
        {
        }

        protected override bool IsRolling => Hazard.AnyPointsTo(handle);

        /// <summary>Starts a roll of a table that other threads may roll at the same time.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public RollLease Share(Handle roller)
        {
            Hazard hazard = Hazard.Own;
            hazard.Table = handle;
            bool isLeased = roller.TryLease();
            return isLeased && !IsClosing ? new RollLease(this, roller, hazard) : throw Undo(roller, isLeased);
        }

        /// <summary>Starts a roll of a table that the roll changes.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public RollLease Take(Handle roller)
        {
            Hazard hazard = Hazard.Own;
            if (taker != hazard)
            {
                HandTo(hazard);
            }
            hazard.Table = handle;
            bool isLeased = roller.TryLease();
            return isLeased && !IsClosing && taker == hazard ? new RollLease(this, roller, hazard) : throw Undo(roller, isLeased);
        }

        private void HandTo(Hazard next)
        {
            using Lease lease = Lease();
            Hazard? last = taker;
            taker = null;
            Interlocked.MemoryBarrier();
            bool isBusy = last?.Table == handle;
            taker = isBusy ? last : next;
            if (isBusy)
            {
                throw Refusal();
            }
        }

        private Exception Undo(Handle roller, bool isLeased)
        {
            Hazard.Own.Table = default;
            if (!isLeased)
            {
                return roller.Refusal();
            }
            roller.EndLease();
            return Refusal();
        }
    }

    /// <summary>The use of a table, and sole use of the player or the stream that rolls it. Neither is freed until it ends.</summary>
    internal readonly ref struct RollLease
    {
        private readonly Handle table;
        private readonly Handle roller;
        private readonly Hazard hazard;

        public RollLease(Handle table, Handle roller, Hazard hazard)
        {
            this.table = table;
            this.roller = roller;
            this.hazard = hazard;
        }

        public IntPtr Table => table.DangerousGetHandle();

        public IntPtr Roller => roller.DangerousGetHandle();

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Dispose()
        {
            hazard.Table = default;
            roller.EndLease();
            GC.KeepAlive(table);
        }
    }
}
