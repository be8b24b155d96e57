using System;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.InteropServices;

[assembly: CLSCompliant(false)]

namespace Oddsmith
{
    /// <summary>
    /// The functions of oddsmith.h. A const object goes as its <see cref="Handle"/>, and one that a call
    /// changes as the pointer of a <see cref="Lease"/>. Objects come back as bare pointers, because the
    /// runtime would make a handle by reflection. A single roll takes only pointers and numbers, so that
    /// .NET calls it without a marshalling stub; its table is that of a <see cref="RollLease"/>.
    /// </summary>
    [SuppressMessage("Security", "CA5392", Justification = "Each engine has its own folder for native libraries.")]
    internal static unsafe class Native
    {
#if ODDSMITH_STATIC
        private const string Library = "__Internal";
#else
        private const string Library = "oddsmith_c";
#endif

        /// <summary>OddsmithRead. Its result is C's one-byte bool.</summary>
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        public delegate byte Read(IntPtr context, IntPtr name, IntPtr* bytes, nuint* length);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern NativeError* oddsmith_last_error();

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_rules_load(byte[] name, byte* bytes, nuint length, out IntPtr rules);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_rules_load_with(byte[] name, byte* bytes, nuint length, Read read, IntPtr context, out IntPtr rules);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_rules_names(Handle rules, out NativeNames* names);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void oddsmith_rules_free(IntPtr rules);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_builder_new(Handle rules, out IntPtr builder);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_builder_set(IntPtr builder, byte[] stat, byte[] value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_builder_set_double(IntPtr builder, byte[] stat, double value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_builder_buff(IntPtr builder, byte[] buff);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_builder_pin(IntPtr builder, byte[] outcome, byte[] chance);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_builder_adjust(IntPtr builder, byte[] outcome, byte[] chance);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_builder_build(IntPtr builder, out IntPtr scenario);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void oddsmith_builder_free(IntPtr builder);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_scenario_stat(Handle scenario, byte[] name, out NativeQuantity* value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void oddsmith_scenario_free(IntPtr scenario);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_table_new(Handle scenario, byte[] name, out IntPtr table);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_table_roll(IntPtr table, IntPtr player, NativeRolled** rolled);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_table_roll_into(Handle table, IntPtr player, int* indices, nuint count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_table_after(Handle table, IntPtr player, out IntPtr after);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_table_odds(Handle table, ulong maxStates, out NativeOdds* odds);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void oddsmith_table_free(IntPtr table);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_varying_table_new(Handle table, IntPtr* stats, nuint count, out IntPtr varying);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_varying_table_roll(IntPtr varying, IntPtr player, Fraction* bases, nuint count, NativeRolled** rolled);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void oddsmith_varying_table_free(IntPtr varying);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_player_new(ulong seed, uint number, out IntPtr player);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_player_clone(IntPtr player, out IntPtr copy);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_player_save(IntPtr player, out IntPtr save);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_player_restore(Handle rules, byte[] save, nuint length, out IntPtr player, out NativeList* unplaced);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_player_since(IntPtr player, Handle table, byte[] outcome, out ulong rolls);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_player_set_since(IntPtr player, Handle table, byte[] outcome, ulong rolls);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_player_variable(IntPtr player, Handle table, byte[] name, out long value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_player_set_variable(IntPtr player, Handle table, byte[] name, long value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_player_stream(IntPtr player, out IntPtr stream);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_player_set_stream(IntPtr player, IntPtr stream);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void oddsmith_player_free(IntPtr player);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_stream_new(ulong seed, uint number, out IntPtr stream);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_stream_state(IntPtr stream, out ulong seed, out uint number, out ulong position);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_stream_seek(IntPtr stream, ulong position);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void oddsmith_stream_free(IntPtr stream);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_round_table_parse(IntPtr* weights, nuint count, out IntPtr table);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_round_table_new(long* weights, nuint count, out IntPtr table);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_round_table_adjust(Handle table, uint index, byte[] chance, out IntPtr adjusted);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_round_table_chance(Handle table, uint index, out NativeQuantity* chance);

        // The collector waits for this call, which is one draw. A table's roll may be millions.
        [SuppressGCTransition]
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_round_table_roll(IntPtr table, IntPtr stream, int* index);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int oddsmith_round_table_roll_into(Handle table, IntPtr stream, int* indices, nuint count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void oddsmith_round_table_free(IntPtr table);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void oddsmith_odds_free(NativeOdds* odds);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void oddsmith_quantity_free(NativeQuantity* quantity);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void oddsmith_list_free(NativeList* list);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void oddsmith_string_free(IntPtr text);
    }
}
