using System;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Oddsmith
{
    /// <summary>
    /// A thread's hazard pointer: the table that it is rolling, which must not be freed yet. A count of references
    /// would cost each roll two atomic operations, on memory for which the threads that share the table compete.
    /// </summary>
    internal sealed class Hazard
    {
        private static readonly object Adding = new object();

        // Weak, so that each goes with its thread. The array is replaced and never changed.
        private static volatile WeakReference<Hazard>[] all = Array.Empty<WeakReference<Hazard>>();

        [ThreadStatic]
        private static Hazard? own;

        private Padded slot;

        /// <summary>This thread's.</summary>
        public static Hazard Own
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => own ?? Add();
        }

        /// <summary>The table, or null. Other threads are sure to see a change only after a full fence.</summary>
        public IntPtr Table
        {
            get => Volatile.Read(ref slot.Table);
            set => Volatile.Write(ref slot.Table, value);
        }

        public static bool AnyPointsTo(IntPtr table)
        {
            foreach (WeakReference<Hazard> weak in all)
            {
                if (weak.TryGetTarget(out Hazard hazard) && hazard.Table == table)
                {
                    return true;
                }
            }
            return false;
        }

        private static Hazard Add()
        {
            var hazard = new Hazard();
            lock (Adding)
            {
                all = all.Where(weak => weak.TryGetTarget(out _)).Append(new WeakReference<Hazard>(hazard)).ToArray();
            }
            return own = hazard;
        }

        /// <summary>A cache line of its own, since the collector packs the threads' objects together.</summary>
        [StructLayout(LayoutKind.Explicit, Size = 128)]
        private struct Padded
        {
            [FieldOffset(64)]
            public IntPtr Table;
        }
    }
}
