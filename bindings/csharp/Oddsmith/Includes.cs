using System;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.InteropServices;

namespace Oddsmith
{
    /// <summary>Hands the library the includes of one load.</summary>
    internal sealed unsafe class Includes : IDisposable
    {
        /// <summary>IL2CPP can call back only a static method, and only one that is marked.</summary>
        public static readonly Native.Read Callback = Supply;

        private readonly Func<string, byte[]?> read;
        private GCHandle self, pinned;

        public Includes(Func<string, byte[]?> read)
        {
            this.read = read;
            self = GCHandle.Alloc(this);
        }

        public IntPtr Context => GCHandle.ToIntPtr(self);

        /// <summary>What the caller's function threw.</summary>
        public Exception? Thrown { get; private set; }

        public void Dispose()
        {
            Unpin();
            self.Free();
        }

        [MonoPInvokeCallback(typeof(Native.Read))]
        [SuppressMessage("Design", "CA1031", Justification = "No exception may unwind into native code.")]
        private static byte Supply(IntPtr context, IntPtr name, IntPtr* bytes, nuint* length)
        {
            var includes = (Includes)GCHandle.FromIntPtr(context).Target;
            try
            {
                includes.Unpin();
                if (includes.read(Text.Decode(name)) is byte[] file)
                {
                    includes.pinned = GCHandle.Alloc(file, GCHandleType.Pinned);
                    *bytes = includes.pinned.AddrOfPinnedObject();
                    *length = (nuint)file.Length;
                    return 1;
                }
            }
            catch (Exception thrown)
            {
                includes.Thrown = thrown;
            }
            return 0;
        }

        private void Unpin()
        {
            if (pinned.IsAllocated)
            {
                pinned.Free();
            }
        }
    }

    /// <summary>Ahead-of-time compilers know this attribute by its name, so Unity's own is not needed.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }
}
