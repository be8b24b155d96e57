using System;

namespace Oddsmith
{
    /// <summary><see cref="Rules"/> with stats, buffs, pins and adjustments chosen. It never changes, and threads may share it.</summary>
    public sealed class Scenario : IDisposable
    {
        private readonly Handle handle;
        private readonly string[] outcomes;

        internal Scenario(IntPtr pointer, string[] outcomes)
        {
            handle = new Handle(pointer, Native.oddsmith_scenario_free, nameof(Scenario));
            this.outcomes = outcomes;
        }

        /// <summary>A stat's value, with buffs applied.</summary>
        /// <exception cref="OddsmithException">There is no such stat.</exception>
        public unsafe Quantity GetStat(string name)
        {
            OddsmithException.Check(Native.oddsmith_scenario_stat(handle, Text.Encode(name, nameof(name)), out NativeQuantity* value));
            return Quantity.Take(value);
        }

        /// <summary>A table, to keep and roll. Each call makes a new object.</summary>
        /// <exception cref="OddsmithException">There is no such table.</exception>
        public Table GetTable(string name)
        {
            OddsmithException.Check(Native.oddsmith_table_new(handle, Text.Encode(name, nameof(name)), out IntPtr table));
            return new Table(table, outcomes);
        }

        /// <summary>Frees the scenario. Its tables go on working.</summary>
        public void Dispose() => handle.Dispose();
    }
}
