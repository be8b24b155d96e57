using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Oddsmith
{
    /// <summary>
    /// One player's stream, variables, pity and bags: what a save holds. Changing stats and buffs does not
    /// touch it, nor does a roll that fails. One thread may use it at a time.
    /// </summary>
    public sealed class Player : IDisposable
    {
        // The latest roll, which the native player lends, with its serial number.
        private unsafe NativeRolled* latest;
        private long serial;
        private Hit[] hits = new Hit[16];

        /// <summary>A player who has never rolled.</summary>
        /// <param name="seed">The seed.</param>
        /// <param name="number">Which of the seed's independent streams to roll from.</param>
        public Player(ulong seed, uint number = 0) : this(Make(seed, number))
        {
        }

        private Player(IntPtr pointer) => Handle = new Handle(pointer, Native.oddsmith_player_free, nameof(Player));

        internal Handle Handle { get; }

        /// <summary>The player that a save holds. Counters that the save lacks start at 0.</summary>
        /// <param name="rules">The rules as they are now.</param>
        /// <param name="save">What <see cref="Save"/> gave, in any language.</param>
        /// <param name="unplaced">A sentence on each part of the save that these rules have no place for.</param>
        /// <exception cref="OddsmithException">The text is no save, or is one from a later release.</exception>
        public static unsafe Player Restore(Rules rules, string save, out IReadOnlyList<string> unplaced)
        {
            Handle known = (rules ?? throw new ArgumentNullException(nameof(rules))).Handle;
            // A damaged save may hold zeros, and is for the library to refuse. The space gives an empty one an address.
            byte[] bytes = Text.Utf8.GetBytes((save ?? throw new ArgumentNullException(nameof(save))) + ' ');
            OddsmithException.Check(
                Native.oddsmith_player_restore(known, bytes, (nuint)bytes.Length - 1, out IntPtr player, out NativeList* lost));
            unplaced = Text.Decode(lost);
            Native.oddsmith_list_free(lost);
            return new Player(player);
        }

        /// <summary>The player as versioned JSON, which every later release reads.</summary>
        public string Save()
        {
            using Lease lease = Handle.Lease();
            OddsmithException.Check(Native.oddsmith_player_save(lease.Pointer, out IntPtr text));
            string save = Text.Decode(text);
            Native.oddsmith_string_free(text);
            return save;
        }

        /// <summary>A copy that will roll what this player would, as for prediction and rollback.</summary>
        public Player Clone()
        {
            using Lease lease = Handle.Lease();
            OddsmithException.Check(Native.oddsmith_player_clone(lease.Pointer, out IntPtr copy));
            return new Player(copy);
        }

        /// <summary>The counter <c>since(OUTCOME)</c>.</summary>
        /// <param name="table">Where a bare name is looked for, and then in the tables that it rolls.</param>
        /// <param name="outcome"><c>OUTCOME</c> or <c>TABLE.OUTCOME</c>.</param>
        /// <exception cref="OddsmithException">No formula reads such a counter.</exception>
        public ulong GetSince(Table table, string outcome)
        {
            Handle within = (table ?? throw new ArgumentNullException(nameof(table))).Handle;
            using Lease lease = Handle.Lease();
            OddsmithException.Check(Native.oddsmith_player_since(lease.Pointer, within, Text.Encode(outcome, nameof(outcome)), out ulong rolls));
            return rolls;
        }

        /// <summary>Sets a counter, which is named as for <see cref="GetSince"/>.</summary>
        /// <exception cref="OddsmithException">No formula reads such a counter, or the rolls pass 2^53.</exception>
        public void SetSince(Table table, string outcome, ulong rolls)
        {
            Handle within = (table ?? throw new ArgumentNullException(nameof(table))).Handle;
            using Lease lease = Handle.Lease();
            OddsmithException.Check(Native.oddsmith_player_set_since(lease.Pointer, within, Text.Encode(outcome, nameof(outcome)), rolls));
        }

        /// <summary>A variable of <c>[state]</c>.</summary>
        /// <param name="table">
        /// Any table of the rules. A variable whose start reads stats has the start in this table's scenario, until the
        /// player rolls a table that uses the state.
        /// </param>
        /// <param name="name">The variable's name.</param>
        /// <exception cref="OddsmithException">There is no such variable.</exception>
        public long GetVariable(Table table, string name)
        {
            Handle within = (table ?? throw new ArgumentNullException(nameof(table))).Handle;
            using Lease lease = Handle.Lease();
            OddsmithException.Check(Native.oddsmith_player_variable(lease.Pointer, within, Text.Encode(name, nameof(name)), out long value));
            return value;
        }

        /// <summary>Sets a variable, which is named as for <see cref="GetVariable"/>.</summary>
        /// <exception cref="OddsmithException">There is no such variable, or the value passes 2^53 either way.</exception>
        public void SetVariable(Table table, string name, long value)
        {
            Handle within = (table ?? throw new ArgumentNullException(nameof(table))).Handle;
            using Lease lease = Handle.Lease();
            OddsmithException.Check(Native.oddsmith_player_set_variable(lease.Pointer, within, Text.Encode(name, nameof(name)), value));
        }

        /// <summary>A copy of the player's stream.</summary>
        public RollStream CopyStream()
        {
            using Lease lease = Handle.Lease();
            OddsmithException.Check(Native.oddsmith_player_stream(lease.Pointer, out IntPtr stream));
            return new RollStream(stream);
        }

        /// <summary>Replaces the player's stream with a copy of this one. All else stays.</summary>
        public void SetStream(RollStream stream)
        {
            using Lease source = (stream ?? throw new ArgumentNullException(nameof(stream))).Handle.Lease();
            using Lease lease = Handle.Lease();
            OddsmithException.Check(Native.oddsmith_player_set_stream(lease.Pointer, source.Pointer));
        }

        /// <summary>Frees the player.</summary>
        public void Dispose() => Handle.Dispose();

        /// <summary>Notes the latest roll. The caller holds the lease.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal unsafe RollNumbers Hold(NativeRolled* rolled)
        {
            latest = rolled;
            return new RollNumbers(++serial, rolled);
        }

        internal unsafe ReadOnlySpan<Hit> HitsOf(long roll, string[] outcomes)
        {
            using Lease lease = Handle.Lease();
            if (roll != serial)
            {
                throw new InvalidOperationException("The player has rolled again. Read a roll's hits first, or keep them with ToArray.");
            }
            int count = (int)latest->HitCount;
            if (count > hits.Length)
            {
                hits = new Hit[Math.Max(count, 2 * hits.Length)];
            }
            for (int i = 0; i < count; i++)
            {
                hits[i] = new Hit(latest->Hits[i], outcomes[latest->Hits[i]->Index]);
            }
            return new ReadOnlySpan<Hit>(hits, 0, count);
        }

        private static IntPtr Make(ulong seed, uint number)
        {
            OddsmithException.Check(Native.oddsmith_player_new(seed, number, out IntPtr player));
            return player;
        }
    }
}
