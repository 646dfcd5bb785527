using System;

namespace Kartstep.Tests
{
    internal static class Program
    {
        private static int Main(string[] arguments) => arguments[0] switch
        {
            "offline" => OfflineTests.Run(),
#if NET
            "online" => OnlineTests.Run(address: arguments[1]),
            "binding" => BindingTests.Run(headerPath: arguments[1]),
#endif
            "layout" => LayoutClaims.Print(),
            "verify" => PrintVerdicts(arguments),
            _ => 2,
        };

        private static int PrintVerdicts(string[] arguments)
        {
            for (int index = 1; index < arguments.Length; ++index)
            {
                Verification found = Replay.Verify(new ReplaySource { Path = arguments[index] });
                Console.WriteLine($"{arguments[index]} {found.Verdict == Verdict.Reproduced} {found.FinalHash:x16}");
            }
            return 0;
        }
    }
}
