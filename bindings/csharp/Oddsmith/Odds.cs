using System;
using System.Collections.Generic;

namespace Oddsmith
{
    /// <summary>The odds of one roll of a table. With memory they are long-run averages.</summary>
    public sealed class Odds
    {
        private readonly OutcomeOdds[] outcomes;

        internal unsafe Odds(NativeOdds* odds)
        {
            outcomes = new OutcomeOdds[(int)odds->OutcomeCount];
            for (int i = 0; i < outcomes.Length; i++)
            {
                outcomes[i] = new OutcomeOdds(odds->Outcomes[i]);
            }
            Outcomes = Array.AsReadOnly(outcomes);
            Nothing = new Quantity(odds->Nothing);
            Damage = new Quantity(odds->Damage);
            Value = new Quantity(odds->Value);
        }

        /// <summary>Every outcome that the table names, in the order in which its rows lead to them.</summary>
        public IReadOnlyList<OutcomeOdds> Outcomes { get; }

        /// <summary>The chance that a roll gives no outcome.</summary>
        public Quantity Nothing { get; }

        /// <summary>The mean damage of a roll.</summary>
        public Quantity Damage { get; }

        /// <summary>The mean value of a roll.</summary>
        public Quantity Value { get; }

        /// <summary>The outcome of this name.</summary>
        /// <exception cref="KeyNotFoundException">The table names no such outcome.</exception>
        public OutcomeOdds this[string outcome] => Array.Find(outcomes, odds => odds.Outcome == outcome)
            ?? throw new KeyNotFoundException($"The table has no outcome `{outcome}`.");
    }

    /// <summary>The odds of one outcome.</summary>
    public sealed class OutcomeOdds
    {
        internal unsafe OutcomeOdds(NativeOutcomeOdds* odds)
        {
            Outcome = Text.Decode(odds->Outcome);
            Chance = new Quantity(odds->Chance);
            Next = new Quantity(odds->Next);
            Expected = new Quantity(odds->Expected);
            Wait = odds->Wait == null ? null : new Wait(odds->Wait);
        }

        /// <summary>Its name.</summary>
        public string Outcome { get; }

        /// <summary>The chance of at least one in a roll.</summary>
        public Quantity Chance { get; }

        /// <summary>That chance on the coming roll. <see cref="Table.After"/> says whose.</summary>
        public Quantity Next { get; }

        /// <summary>The mean count in a roll.</summary>
        public Quantity Expected { get; }

        /// <summary>The wait for the first, or null if it cannot come.</summary>
        public Wait? Wait { get; }
    }

    /// <summary>How many rolls an outcome takes, up to and including the one that brings it.</summary>
    public sealed class Wait
    {
        internal unsafe Wait(NativeWait* wait)
        {
            Mean = Quantity.Optional(wait->Mean);
            P50 = Quantity.Optional(wait->P50);
            P90 = Quantity.Optional(wait->P90);
            P99 = Quantity.Optional(wait->P99);
            Max = Quantity.Optional(wait->Max);
        }

        /// <summary>The mean, or null if it may never come.</summary>
        public Quantity? Mean { get; }

        /// <summary>The fewest rolls that bring it with a chance of 50% or more, or null if none do.</summary>
        public Quantity? P50 { get; }

        /// <summary>The same for 90%.</summary>
        public Quantity? P90 { get; }

        /// <summary>The same for 99%.</summary>
        public Quantity? P99 { get; }

        /// <summary>The most that it can take, or null without a guarantee.</summary>
        public Quantity? Max { get; }
    }
}
