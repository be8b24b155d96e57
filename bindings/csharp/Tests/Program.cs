using System;
using System.Linq;
using System.Reflection;

[assembly: CLSCompliant(false)]

namespace Oddsmith.Tests
{
    /// <summary>Runs every public method of the classes named ...Tests. It stands in for a test framework, so that no package is needed.</summary>
    internal static class Program
    {
        private static int Main()
        {
            MethodInfo[] tests = typeof(Program).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .ToArray();
            int failed = 0;
            foreach (MethodInfo test in tests)
            {
                try
                {
                    test.Invoke(null, null);
                }
                catch (TargetInvocationException failure)
                {
                    Console.Error.WriteLine($"{test.Name} failed: {failure.InnerException}");
                    failed++;
                }
            }
            Console.WriteLine($"{tests.Length - failed} of {tests.Length} C# tests passed");
            return failed == 0 && tests.Length > 0 ? 0 : 1;
        }
    }

    internal static class Assert
    {
        public static void Equal<T>(T wanted, T found)
        {
            if (!Equals(wanted, found))
            {
                throw new InvalidOperationException($"wanted {wanted}, found {found}");
            }
        }

        public static void Contains(string words, string text) =>
            Equal(words, text.Contains(words, StringComparison.Ordinal) ? words : text);

        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T thrown)
            {
                return thrown;
            }
            throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
        }

        public static OddsmithException Fails(ErrorKind kind, string words, Action action)
        {
            OddsmithException thrown = Throws<OddsmithException>(action);
            Equal(kind, thrown.Kind);
            Contains(words, thrown.Message);
            return thrown;
        }
    }
}
