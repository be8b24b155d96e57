using System;
using System.Runtime.CompilerServices;

namespace Oddsmith
{
    internal static class Spans
    {
        /// <summary>What to pin. An empty span pins as null, which the library refuses.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static ref readonly T Start<T>(ReadOnlySpan<T> items) where T : unmanaged =>
            ref items.IsEmpty ? ref Spare<T>.Item : ref items[0];

        private static class Spare<T> where T : unmanaged
        {
            public static readonly T Item;
        }
    }
}
