using System;
using System.Collections.ObjectModel;
using System.Runtime.InteropServices;
using System.Text;

namespace Oddsmith
{
    /// <summary>Strings to and from C.</summary>
    internal static unsafe class Text
    {
        /// <summary>Throws an <see cref="ArgumentException"/> for half of a surrogate pair.</summary>
        public static readonly UTF8Encoding Utf8 = new UTF8Encoding(false, true);

        public delegate int ArrayCall(IntPtr* texts, nuint count, out IntPtr result);

        /// <summary>The text in UTF-8, with a final 0.</summary>
        public static byte[] Encode(string text, string parameter)
        {
            if ((text ?? throw new ArgumentNullException(parameter)).Contains('\0', StringComparison.Ordinal))
            {
                throw new ArgumentException("The text holds U+0000, which would cut it short.", parameter);
            }
            return Utf8.GetBytes(text + '\0');
        }

        public static string Decode(IntPtr text) => Marshal.PtrToStringUTF8(text);

        public static string? DecodeOptional(IntPtr text) => text == IntPtr.Zero ? null : Decode(text);

        public static ReadOnlyCollection<string> Decode(NativeList* list)
        {
            var texts = new string[(int)list->Count];
            for (int i = 0; i < texts.Length; i++)
            {
                texts[i] = Decode(list->Items[i]);
            }
            return Array.AsReadOnly(texts);
        }

        /// <summary>The object that a function makes from an array of strings.</summary>
        public static IntPtr Call(ArrayCall call, string[] texts, string parameter)
        {
            // One more than is needed, since an empty array has no address.
            var pointers = new IntPtr[(texts ?? throw new ArgumentNullException(parameter)).Length + 1];
            try
            {
                for (int i = 0; i < texts.Length; i++)
                {
                    byte[] bytes = Encode(texts[i], parameter);
                    pointers[i] = Marshal.AllocHGlobal(bytes.Length);
                    Marshal.Copy(bytes, 0, pointers[i], bytes.Length);
                }
                fixed (IntPtr* start = pointers)
                {
                    OddsmithException.Check(call(start, (nuint)texts.Length, out IntPtr result));
                    return result;
                }
            }
            finally
            {
                Array.ForEach(pointers, Marshal.FreeHGlobal);
            }
        }
    }
}
