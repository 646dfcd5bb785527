using System;
using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;

namespace Kartstep.Interop
{
    internal sealed class TrackHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public TrackHandle(IntPtr track) : base(ownsHandle: true) => SetHandle(track);

        protected override bool ReleaseHandle()
        {
            Native.kartstep_track_free(handle);
            return true;
        }
    }

    internal sealed class SessionHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public SessionHandle(IntPtr session) : base(ownsHandle: true)
        {
            SetHandle(session);
            Frame = new Lifetime(this);
            Event = new Lifetime(this);
        }

        /// <summary>Of what the session's structs point to.</summary>
        public Lifetime Frame { get; }

        /// <summary>Of the latest event's data.</summary>
        public Lifetime Event { get; }

        /// <summary>It comes before each call that may move what views point to.</summary>
        public void EndFrame()
        {
            Frame.End();
            Event.End();
        }

        protected override bool ReleaseHandle()
        {
            Native.kartstep_session_free(handle);
            return true;
        }
    }

    /// <summary>Tells a view whether its memory is still there, and keeps the owner from being finalized.</summary>
    internal sealed class Lifetime
    {
        private readonly SafeHandle owner;

        public Lifetime(SafeHandle owner) => this.owner = owner;

        public long Generation { get; private set; }

        public void End() => ++Generation;

        public bool Lasts(long generation) => generation == Generation && !owner.IsClosed;
    }
}
