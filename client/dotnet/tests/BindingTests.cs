using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using static Kartstep.Tests.Check;

namespace Kartstep.Tests
{
    /// <summary>Holds the built assembly against kartstep.h, without the generator's help.</summary>
    internal static class BindingTests
    {
        private const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static
            | BindingFlags.Instance | BindingFlags.DeclaredOnly;

        private static Assembly Binding => typeof(Session).Assembly;

        public static int Run(string headerPath)
        {
            string header = Regex.Replace(File.ReadAllText(headerPath), @"(?s)/\*.*?\*/", "");
            HashSet<MemberInfo> reached = ReachedFromPublicMembers();
            return Check.Run(() => EveryFunctionIsReached(header, reached), () => EveryFieldIsReached(header, reached));
        }

        private static void EveryFunctionIsReached(string header, HashSet<MemberInfo> reached)
        {
            MatchCollection functions = Regex.Matches(header, @"(kartstep_\w+)\(([^)]*)\);");
            Type native = Binding.GetType("Kartstep.Interop.Native")!;
            foreach (Match function in functions)
            {
                string name = function.Groups[1].Value, parameters = function.Groups[2].Value;
                MethodInfo? method = native.GetMethod(name);
                That(method is not null && reached.Contains(method), $"nothing public calls {name}");
                That(method!.GetParameters().Length == (parameters == "void" ? 0 : parameters.Split(',').Length), name);
                Marshal.Prelink(method);
            }
            That(functions.Count == native.GetMethods(Declared).Length, $"the header has {functions.Count} functions");
        }

        private static void EveryFieldIsReached(string header, HashSet<MemberInfo> reached)
        {
            MatchCollection structs = Regex.Matches(header, @"struct (kartstep_\w+) \{([^}]*)\}");
            That(structs.Count == LayoutClaims.Structs.Length, $"the header has {structs.Count} structs");
            foreach (Match each in structs)
            {
                string name = each.Groups[1].Value;
                foreach (Match member in Regex.Matches(each.Groups[2].Value, @"(\w+)(\[\d+\])?;"))
                {
                    FieldInfo? field = Binding.GetType($"Kartstep.Interop.{name}")?.GetField(member.Groups[1].Value);
                    bool isReached = field is not null && (reached.Contains(field) || field.Name == "reserved");
                    That(isReached, $"nothing public reaches {name}.{member.Groups[1]}");
                }
            }
        }

        /// <summary>The methods and fields that a user's calls can lead to.</summary>
        private static HashSet<MemberInfo> ReachedFromPublicMembers()
        {
            // The runtime calls the handles' overrides.
            IEnumerable<MethodBase> roots = Binding.GetTypes()
                .SelectMany(type => type.GetMembers(Declared).OfType<MethodBase>())
                .Where(each => (each.IsPublic && each.DeclaringType!.IsVisible) || each.Name == "ReleaseHandle");
            var reached = new HashSet<MemberInfo>();
            for (var waiting = new Stack<MemberInfo>(roots); waiting.TryPop(out MemberInfo? member);)
            {
                if (member.Module.Assembly == Binding && reached.Add(member) && member is MethodBase method)
                {
                    MembersUsedBy(method).ForEach(waiting.Push);
                }
            }
            return reached;
        }

        private static List<MemberInfo> MembersUsedBy(MethodBase method)
        {
            Dictionary<short, OperandType> operands = typeof(OpCodes).GetFields()
                .Select(field => (OpCode)field.GetValue(null)!)
                .ToDictionary(code => code.Value, code => code.OperandType);
            byte[] code = method.GetMethodBody()?.GetILAsByteArray() ?? Array.Empty<byte>();
            var used = new List<MemberInfo>();
            for (int at = 0; at < code.Length;)
            {
                OperandType operand = operands[(short)(code[at] == 0xfe ? code[at++] << 8 | code[at++] : code[at++])];
                if (operand is OperandType.InlineMethod or OperandType.InlineField)
                {
                    used.Add(method.Module.ResolveMember(BitConverter.ToInt32(code, at),
                        method.DeclaringType!.GetGenericArguments(),
                        method.IsGenericMethod ? method.GetGenericArguments() : null)!);
                }
                at += operand switch
                {
                    OperandType.InlineNone => 0,
                    OperandType.ShortInlineBrTarget or OperandType.ShortInlineI or OperandType.ShortInlineVar => 1,
                    OperandType.InlineVar => 2,
                    OperandType.InlineI8 or OperandType.InlineR => 8,
                    OperandType.InlineSwitch => 4 + 4 * BitConverter.ToInt32(code, at),
                    _ => 4,
                };
            }
            return used;
        }
    }
}
