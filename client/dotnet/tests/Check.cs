using System;
using System.Runtime.CompilerServices;

namespace Kartstep.Tests
{
    internal static class Check
    {
        public static void That(bool holds, string detail = "", [CallerLineNumber] int line = 0)
        {
            if (!holds)
            {
                throw new Exception($"the check on line {line} failed. {detail}");
            }
        }

        public static TException Throws<TException>(Action action, [CallerLineNumber] int line = 0)
            where TException : Exception
        {
            try
            {
                action();
            }
            catch (TException exception)
            {
                return exception;
            }
            throw new Exception($"line {line} threw no {typeof(TException).Name}");
        }

        public static void Refuses(Status status, string words, Action action, [CallerLineNumber] int line = 0)
        {
            KartstepException refusal = Throws<KartstepException>(action, line);
            That(refusal.Status == status && refusal.Message.Contains(words), refusal.Message, line);
        }

        /// <summary>Gives the program's exit status.</summary>
        public static int Run(params Action[] tests)
        {
            int status = 0;
            foreach (Action test in tests)
            {
                try
                {
                    test();
                }
                catch (Exception exception)
                {
                    Console.Error.WriteLine(exception);
                    status = 1;
                }
            }
            return status;
        }
    }
}
