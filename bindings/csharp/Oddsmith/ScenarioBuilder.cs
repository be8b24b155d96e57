using System;
using System.Collections.Generic;
using System.Globalization;

namespace Oddsmith
{
    /// <summary>
    /// The choices for a <see cref="Scenario"/>. Each method changes this builder and returns it. An unknown
    /// name or a bad number is reported by <see cref="Build"/>.
    /// </summary>
    public sealed class ScenarioBuilder
    {
        private readonly Rules rules;

        // They wait for Build to make the native builder, so that this one needs no disposing.
        private readonly List<Func<IntPtr, int>> choices = new List<Func<IntPtr, int>>();

        internal ScenarioBuilder(Rules rules) => this.rules = rules;

        /// <summary>Replaces a stat's base with a number such as <c>"35%"</c> or <c>"1/128"</c>. Buffs still act on it.</summary>
        public ScenarioBuilder Set(string stat, string value) =>
            Choose(Native.oddsmith_builder_set, Text.Encode(stat, nameof(stat)), Text.Encode(value, nameof(value)));

        /// <summary>Replaces a stat's base with a whole number.</summary>
        public ScenarioBuilder Set(string stat, long value) => Set(stat, value.ToString(CultureInfo.InvariantCulture));

        /// <summary>Replaces a stat's base with a double, read as its shortest decimal: 0.1 is exactly one tenth.</summary>
        public ScenarioBuilder Set(string stat, double value) =>
            Choose(Native.oddsmith_builder_set_double, Text.Encode(stat, nameof(stat)), value);

        /// <summary>Replaces a stat's base with a float, read as its shortest decimal: 0.1f is exactly one tenth.</summary>
        public ScenarioBuilder Set(string stat, float value)
        {
            // Runtimes differ in the digits that they print unasked. Nine always identify a float.
            for (int digits = 6; ; digits++)
            {
                string text = value.ToString($"G{digits}", CultureInfo.InvariantCulture);
                if (digits == 9 || (float.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out float read) && read.Equals(value)))
                {
                    return Set(stat, text);
                }
            }
        }

        /// <summary>Turns a buff on. The result depends only on which buffs are on.</summary>
        public ScenarioBuilder Buff(string buff)
        {
            byte[] name = Text.Encode(buff, nameof(buff));
            choices.Add(builder => Native.oddsmith_builder_buff(builder, name));
            return this;
        }

        /// <summary>Sets an outcome's final chance, and scales the table's other rows in proportion. All pins apply at once.</summary>
        /// <param name="outcome"><c>TABLE.OUTCOME</c>, or a bare name, which is looked for from the file's first table.</param>
        /// <param name="chance">A number such as <c>"70%"</c>.</param>
        public ScenarioBuilder Pin(string outcome, string chance) =>
            Choose(Native.oddsmith_builder_pin, Text.Encode(outcome, nameof(outcome)), Text.Encode(chance, nameof(chance)));

        /// <summary>Like <see cref="Pin"/>, but adjustments apply one after another, after all pins, and each scales those before it.</summary>
        public ScenarioBuilder Adjust(string outcome, string chance) =>
            Choose(Native.oddsmith_builder_adjust, Text.Encode(outcome, nameof(outcome)), Text.Encode(chance, nameof(chance)));

        /// <summary>Works out the stats. The builder can then take more choices, for another scenario.</summary>
        /// <exception cref="OddsmithException">A name is unknown, a number is bad, pins pass 100% or a stat's formula fails.</exception>
        public Scenario Build()
        {
            OddsmithException.Check(Native.oddsmith_builder_new(rules.Handle, out IntPtr builder));
            try
            {
                choices.ForEach(choice => OddsmithException.Check(choice(builder)));
                OddsmithException.Check(Native.oddsmith_builder_build(builder, out IntPtr scenario));
                return new Scenario(scenario, rules.OutcomeArray);
            }
            finally
            {
                Native.oddsmith_builder_free(builder);
            }
        }

        private ScenarioBuilder Choose<T>(Func<IntPtr, byte[], T, int> choice, byte[] name, T value)
        {
            choices.Add(builder => choice(builder, name, value));
            return this;
        }
    }
}
