using Kartstep.Interop;

namespace Kartstep
{
    /// <summary>Checks .ksr files.</summary>
    public static class Replay
    {
        /// <summary>
        /// Races a replay's inputs again, on any thread. It is safe on any bytes: a bad replay is a verdict, not an
        /// exception.
        /// </summary>
        public static Verification Verify(ReplaySource source) => Calls.VerifyReplay(source, trustedKeys: null);
    }
}
