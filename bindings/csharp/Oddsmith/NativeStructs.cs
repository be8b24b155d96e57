// The structs of oddsmith.h. A later library may add fields, so they are only read through pointers.

using System;
using System.Runtime.InteropServices;

namespace Oddsmith
{
    [StructLayout(LayoutKind.Sequential)]
    internal readonly struct NativeError
    {
        public readonly int Status;
        public readonly IntPtr Text;
        public readonly IntPtr Message;
        public readonly IntPtr Hint;
        public readonly IntPtr File;
        public readonly nuint Line;
        public readonly nuint Column;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal readonly unsafe struct NativeList
    {
        public readonly nuint Count;
        public readonly IntPtr* Items;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal readonly unsafe struct NativeNames
    {
        public readonly NativeList* Stats;
        public readonly NativeList* Buffs;
        public readonly NativeList* Tables;
        public readonly NativeList* Outcomes;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal readonly unsafe struct NativeRolled
    {
        public readonly IntPtr Outcome;
        public readonly int Index;
        public readonly double Damage;
        public readonly double Value;
        public readonly nuint HitCount;
        public readonly NativeHit** Hits;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal readonly struct NativeHit
    {
        public readonly IntPtr Outcome;
        public readonly int Index;
        public readonly ulong Count;
        public readonly double Damage;
        public readonly double Value;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal readonly struct NativeQuantity
    {
        public readonly double Value;
        public readonly double Low;
        public readonly double High;
        public readonly IntPtr Exact;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal readonly unsafe struct NativeWait
    {
        public readonly NativeQuantity* Mean;
        public readonly NativeQuantity* P50;
        public readonly NativeQuantity* P90;
        public readonly NativeQuantity* P99;
        public readonly NativeQuantity* Max;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal readonly unsafe struct NativeOutcomeOdds
    {
        public readonly IntPtr Outcome;
        public readonly NativeQuantity* Chance;
        public readonly NativeQuantity* Next;
        public readonly NativeQuantity* Expected;
        public readonly NativeWait* Wait;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal readonly unsafe struct NativeOdds
    {
        public readonly nuint OutcomeCount;
        public readonly NativeOutcomeOdds** Outcomes;
        public readonly NativeQuantity* Nothing;
        public readonly NativeQuantity* Damage;
        public readonly NativeQuantity* Value;
    }
}
