using System;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Kartstep.Tests
{
    /// <summary>C that compiles only if this runtime lays the structs out as the compiler does.</summary>
    internal static class LayoutClaims
    {
        public static Type[] Structs => Array.FindAll(
            typeof(Session).Assembly.GetTypes(), type => type.Name.StartsWith("kartstep_", StringComparison.Ordinal));

        public static int Print()
        {
            Console.WriteLine("#include <stddef.h>\n#include \"kartstep.h\"");
            foreach (Type type in Structs)
            {
                Claim($"sizeof({type.Name}) == {Marshal.SizeOf(type)}");
                foreach (FieldInfo field in type.GetFields())
                {
                    string member = $"(({type.Name}*)0)->{field.Name}";
                    Type own = field.FieldType.IsPointer ? typeof(IntPtr) : field.FieldType;
                    Claim($"offsetof({type.Name}, {field.Name}) == {Marshal.OffsetOf(type, field.Name)}");
                    Claim($"sizeof({member}) == {Marshal.SizeOf(own)}");
                    if (own.IsPrimitive && own != typeof(IntPtr))
                    {
                        Claim($"_Generic({member}, {NameInC(own)}: 1, default: 0)");
                    }
                }
            }
            return 0;
        }

        private static void Claim(string claim) => Console.WriteLine($"_Static_assert({claim}, \"{claim}\");");

        private static string NameInC(Type number) =>
            number == typeof(float) ? "float" : number == typeof(double) ? "double" : $"{number.Name.ToLower()}_t";
    }
}
