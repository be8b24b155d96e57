using System;

namespace Oddsmith
{
    /// <summary>An answer: an exact fraction or, where that would grow too long, true bounds on it.</summary>
    public sealed class Quantity
    {
        internal unsafe Quantity(NativeQuantity* quantity)
        {
            Value = quantity->Value;
            Low = quantity->Low;
            High = quantity->High;
            Exact = Text.DecodeOptional(quantity->Exact);
        }

        /// <summary>The nearest double to the fraction, or the middle of the bounds.</summary>
        public double Value { get; }

        /// <summary>The true value is not below this.</summary>
        public double Low { get; }

        /// <summary>The true value is not above this, which may be infinity.</summary>
        public double High { get; }

        /// <summary>The fraction in lowest terms, such as <c>7/10</c> or <c>1</c>, or null if only bounds are known.</summary>
        public string? Exact { get; }

        /// <summary>The fraction, or <c>low..high</c>.</summary>
        public override string ToString() => Exact ?? FormattableString.Invariant($"{Low:R}..{High:R}");

        internal static unsafe Quantity? Optional(NativeQuantity* quantity) => quantity == null ? null : new Quantity(quantity);

        /// <summary>Copies a quantity that we own, and frees it.</summary>
        internal static unsafe Quantity Take(NativeQuantity* quantity)
        {
            var copy = new Quantity(quantity);
            Native.oddsmith_quantity_free(quantity);
            return copy;
        }
    }
}
