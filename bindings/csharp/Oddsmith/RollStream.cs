using System;
using System.Diagnostics.CodeAnalysis;

namespace Oddsmith
{
    /// <summary>
    /// A seeded sequence of draws, the same on every machine and in every release. It is not cryptographic.
    /// Its whole state is a seed, a number and a position. One thread may use it at a time.
    /// </summary>
    [SuppressMessage("Naming", "CA1711", Justification = "It is a stream in every other language, and in saves.")]
    public sealed class RollStream : IDisposable
    {
        /// <summary>A stream at its first draw.</summary>
        /// <param name="seed">The seed.</param>
        /// <param name="number">Which of the seed's independent streams this is.</param>
        public RollStream(ulong seed, uint number = 0) : this(Make(seed, number))
        {
        }

        internal RollStream(IntPtr pointer) => Handle = new Handle(pointer, Native.oddsmith_stream_free, nameof(RollStream));

        /// <summary>The seed.</summary>
        public ulong Seed => State().Seed;

        /// <summary>Which of the seed's streams this is.</summary>
        public uint Number => State().Number;

        /// <summary>The next draw, counted from 0. Setting it takes constant time.</summary>
        public ulong Position
        {
            get => State().Position;
            set
            {
                using Lease lease = Handle.Lease();
                OddsmithException.Check(Native.oddsmith_stream_seek(lease.Pointer, value));
            }
        }

        internal Handle Handle { get; }

        /// <summary>Frees the stream.</summary>
        public void Dispose() => Handle.Dispose();

        private static IntPtr Make(ulong seed, uint number)
        {
            OddsmithException.Check(Native.oddsmith_stream_new(seed, number, out IntPtr stream));
            return stream;
        }

        private (ulong Seed, uint Number, ulong Position) State()
        {
            using Lease lease = Handle.Lease();
            OddsmithException.Check(Native.oddsmith_stream_state(lease.Pointer, out ulong seed, out uint number, out ulong position));
            return (seed, number, position);
        }
    }
}
