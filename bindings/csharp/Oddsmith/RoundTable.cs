using System;

namespace Oddsmith
{
    /// <summary>Rows that come up in exact proportion to their weights. It never changes, and threads may share it.</summary>
    /// <example>
    /// <code>
    /// using var plain = new RoundTable(20, 5, 30, 45);
    /// using RoundTable table = plain.Adjust(0, "70%");
    /// using var stream = new RollStream(seed: 42);
    /// int index = table.Roll(stream);
    /// </code>
    /// </example>
    public sealed class RoundTable : IDisposable
    {
        private readonly TableHandle handle;

        /// <summary>A table with a row for each weight.</summary>
        /// <exception cref="OddsmithException">A weight is negative, or none is above 0.</exception>
        public RoundTable(params int[] weights)
            : this(Array.ConvertAll(weights ?? throw new ArgumentNullException(nameof(weights)), weight => (long)weight))
        {
        }

        /// <inheritdoc cref="RoundTable(int[])"/>
        public RoundTable(ReadOnlySpan<long> weights) : this(Make(weights), weights.Length)
        {
        }

        private RoundTable(IntPtr pointer, int rows)
        {
            handle = new TableHandle(pointer, Native.oddsmith_round_table_free, nameof(RoundTable));
            Rows = rows;
        }

        /// <summary>The number of rows, which is at least 1.</summary>
        public int Rows { get; }

        /// <summary>A table from weights such as <c>"1.5"</c>, <c>"1/128"</c> and <c>"1e30"</c>.</summary>
        /// <exception cref="OddsmithException">A weight is no number or is negative, or none is above 0.</exception>
        public static unsafe RoundTable Parse(params string[] weights) => new RoundTable(
            Text.Call(Native.oddsmith_round_table_parse, weights ?? throw new ArgumentNullException(nameof(weights)), nameof(weights)),
            weights.Length);

        /// <summary>A new table in which one row has a chance such as <c>"70%"</c>, and the other rows are scaled in proportion.</summary>
        /// <exception cref="OddsmithException">The chance is not from 0 to 1, or no other row can take the rest.</exception>
        public RoundTable Adjust(int index, string chance)
        {
            OddsmithException.Check(Native.oddsmith_round_table_adjust(handle, Row(index), Text.Encode(chance, nameof(chance)), out IntPtr adjusted));
            return new RoundTable(adjusted, Rows);
        }

        /// <summary>The chance of a row.</summary>
        public unsafe Quantity GetChance(int index)
        {
            OddsmithException.Check(Native.oddsmith_round_table_chance(handle, Row(index), out NativeQuantity* chance));
            return Quantity.Take(chance);
        }

        /// <summary>The index of the row that holds the stream's next draw. It allocates nothing.</summary>
        public unsafe int Roll(RollStream stream)
        {
            using RollLease lease = handle.Share((stream ?? throw new ArgumentNullException(nameof(stream))).Handle);
            int index;
            OddsmithException.Check(Native.oddsmith_round_table_roll(lease.Table, lease.Roller, &index));
            return index;
        }

        /// <summary>Fills a span with rolls: the same as one at a time, many times as fast.</summary>
        public unsafe void Roll(RollStream stream, Span<int> indices)
        {
            using Lease lease = (stream ?? throw new ArgumentNullException(nameof(stream))).Handle.Lease();
            fixed (int* start = &Spans.Start<int>(indices))
            {
                OddsmithException.Check(Native.oddsmith_round_table_roll_into(handle, lease.Pointer, start, (nuint)indices.Length));
            }
        }

        /// <summary>Frees the table.</summary>
        public void Dispose() => handle.Dispose();

        private static unsafe IntPtr Make(ReadOnlySpan<long> weights)
        {
            fixed (long* start = &Spans.Start(weights))
            {
                OddsmithException.Check(Native.oddsmith_round_table_new(start, (nuint)weights.Length, out IntPtr table));
                return table;
            }
        }

        private uint Row(int index) => index >= 0 && index < Rows
            ? (uint)index
            : throw new ArgumentOutOfRangeException(nameof(index), index, $"The rows are numbered from 0 to {Rows - 1}.");
    }
}
