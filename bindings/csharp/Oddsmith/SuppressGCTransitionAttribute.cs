#if !NET5_0_OR_GREATER
namespace System.Runtime.InteropServices
{
    /// <summary>.NET Standard lacks this attribute. .NET knows it by its name, and other runtimes ignore it.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class SuppressGCTransitionAttribute : Attribute
    {
    }
}
#endif
