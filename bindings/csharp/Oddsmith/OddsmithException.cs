using System;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

namespace Oddsmith
{
    /// <summary>The broad cause of an <see cref="OddsmithException"/>. Later releases may add more.</summary>
    [SuppressMessage("Design", "CA1008", Justification = "These are C's codes, whose 0 is success.")]
    [SuppressMessage("Design", "CA1027", Justification = "They are not flags.")]
    public enum ErrorKind
    {
        /// <summary>A file, a save, a name or a number is wrong, or a formula failed.</summary>
        Invalid = 1,

        /// <summary>The work would pass a limit.</summary>
        Limit = 2,

        /// <summary>An include was not supplied.</summary>
        IO = 3,

        /// <summary>A bug in oddsmith. Dispose of the objects that the call could change.</summary>
        Internal = 6,
    }

    /// <summary>
    /// Why something could not be done. Its message is for a person: each fault with its place, its line
    /// quoted and its cure. The wording may improve between releases.
    /// </summary>
    [SuppressMessage("Design", "CA1032", Justification = "Only the library throws it.")]
    public sealed class OddsmithException : Exception
    {
        private unsafe OddsmithException(int status, NativeError* error, Exception? inner)
            : base(Text.Decode(error->Text), inner)
        {
            Kind = (ErrorKind)status;
            Cause = Text.Decode(error->Message);
            Hint = Text.DecodeOptional(error->Hint);
            File = Text.DecodeOptional(error->File);
            Line = (int)error->Line;
            Column = (int)error->Column;
        }

        /// <summary>The broad cause.</summary>
        public ErrorKind Kind { get; }

        /// <summary>The first fault's cause, in one line.</summary>
        public string Cause { get; }

        /// <summary>What to do about it, if that is known.</summary>
        public string? Hint { get; }

        /// <summary>The file that it is in, if it is in one.</summary>
        public string? File { get; }

        /// <summary>The line in that file, counted from 1, or else 0.</summary>
        public int Line { get; }

        /// <summary>The character in that line, counted from 1, or else 0.</summary>
        public int Column { get; }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal static void Check(int status, Exception? inner = null)
        {
            if (status != 0)
            {
                throw Latest(status, inner);
            }
        }

        private static unsafe OddsmithException Latest(int status, Exception? inner) =>
            new OddsmithException(status, Native.oddsmith_last_error(), inner);
    }
}
