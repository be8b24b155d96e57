using System;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.InteropServices;

namespace Oddsmith
{
    /// <summary>An exact number for a <see cref="VaryingTable"/>. The default value has the denominator 0, which a roll refuses.</summary>
    [StructLayout(LayoutKind.Sequential)]
    [SuppressMessage("Performance", "CA1815", Justification = "It carries an argument, and is no type for arithmetic.")]
    public readonly struct Fraction
    {
        /// <summary>One number over another, which must not be 0.</summary>
        public Fraction(long numerator, long denominator)
        {
            Numerator = numerator;
            Denominator = denominator;
        }

        /// <summary>The number above the line.</summary>
        public long Numerator { get; }

        /// <summary>The number below it.</summary>
        public long Denominator { get; }

        /// <summary>A whole number.</summary>
        public static implicit operator Fraction(long whole) => FromInt64(whole);

        /// <summary>A whole number.</summary>
        public static Fraction FromInt64(long whole) => new Fraction(whole, 1);

        /// <summary>So many hundredths.</summary>
        public static Fraction Percent(long hundredths) => new Fraction(hundredths, 100);

        /// <summary>The fraction as text that the library reads, such as <c>35/100</c>.</summary>
        public override string ToString() => FormattableString.Invariant($"{Numerator}/{Denominator}");
    }
}
