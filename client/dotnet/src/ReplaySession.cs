using Kartstep.Interop;

namespace Kartstep
{
    /// <summary>Plays a .ksr file as far as it goes. Only <see cref="Replay.Verify"/> says if it is true.</summary>
    public sealed class ReplaySession : Session
    {
        /// <summary>Opens it at the start of its countdown.</summary>
        public ReplaySession(ReplaySource source) : base(Calls.SessionOpenReplay(source)) { }

        /// <summary>
        /// Goes to a <see cref="RaceState.Time"/>. For a ghost, call it each frame with the live race's time, instead
        /// of updating.
        /// </summary>
        public void Seek(double time)
        {
            Handle.EndFrame();
            Calls.SessionSeek(Handle, time);
        }
    }
}
