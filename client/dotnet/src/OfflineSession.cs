using Kartstep.Interop;

namespace Kartstep
{
    /// <summary>A race against bots. The same options, inputs and times give the same race on every machine.</summary>
    public sealed class OfflineSession : Session
    {
        /// <summary>Starts the countdown.</summary>
        public OfflineSession(OfflineOptions? options = null) : base(Calls.SessionOpenOffline(options ?? new())) { }

        /// <summary>The race so far, as a .ksr file. An unfinished one is recorded as stopped, and goes on.</summary>
        public byte[] EncodeReplay() => Calls.SessionEncodeReplay(Handle);

        /// <summary>The same, to a file. A failure leaves whatever was there.</summary>
        public void SaveReplay(string path) => Calls.SessionSaveReplay(Handle, path);
    }
}
