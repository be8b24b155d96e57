using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Oddsmith
{
    /// <summary>Owns a native object, and frees it when it is disposed or collected.</summary>
    internal class Handle : SafeHandle
    {
        private const int Idle = 0, Leased = 1, Disposed = 2;

        private readonly Action<IntPtr> free;
        private readonly string owner;
        private int state;

        // Refuses new leases, or a thread that rolls without pause could keep Dispose waiting for ever.
        private volatile bool closing;

        public Handle(IntPtr pointer, Action<IntPtr> free, string owner) : base(IntPtr.Zero, true)
        {
            this.free = free;
            this.owner = owner;
            SetHandle(pointer);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected bool IsClosing => closing;

        /// <summary>Whether a call is using the object without a lease or a counted reference.</summary>
        protected virtual bool IsRolling => false;

        /// <summary>
        /// Takes sole use of an object that calls change, so that a race is an exception and never
        /// damages native memory.
        /// </summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Lease Lease() => TryLease() ? new Lease(this, handle) : throw Refusal();

        /// <summary>If it succeeds, it is a full fence.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public bool TryLease() => !closing && Interlocked.CompareExchange(ref state, Leased, Idle) == Idle;

        public void EndLease() => Volatile.Write(ref state, Idle);

        /// <summary>Why the object cannot be used now.</summary>
        public Exception Refusal() => closing
            ? new ObjectDisposedException(owner)
            : new InvalidOperationException($"Another thread is using this {owner}. Give each thread its own, or take a lock.");

        protected override void Dispose(bool disposing)
        {
            closing = true;
            var spin = default(SpinWait);
            while (Interlocked.CompareExchange(ref state, Disposed, Idle) == Leased || IsRolling)
            {
                // The finalizer must not wait: the use that it finds may be that of a thread that was aborted.
                if (!disposing)
                {
                    return;
                }
                spin.SpinOnce();
            }
            base.Dispose(disposing);
        }

        protected override bool ReleaseHandle()
        {
            free(handle);
            return true;
        }
    }

    /// <summary>Sole use of a native object, which also keeps it from being freed.</summary>
    internal readonly ref struct Lease
    {
        private readonly Handle handle;

        public Lease(Handle handle, IntPtr pointer)
        {
            this.handle = handle;
            Pointer = pointer;
        }

        public IntPtr Pointer { get; }

        public void Dispose() => handle.EndLease();
    }
}
