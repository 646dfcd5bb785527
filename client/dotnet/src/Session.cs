using System;
using Kartstep.Interop;

namespace Kartstep
{
    /// <summary>
    /// An online, offline or replayed race. In each frame, set the input, update, poll the events and draw. Until
    /// there is a race, lists are empty and the rest is null. It belongs to one thread at a time.
    /// </summary>
    public abstract class Session : IDisposable
    {
        private protected Session(SessionHandle handle)
        {
            Handle = handle;
            Karts = new(index => Calls.SessionGetKart(handle, index));
            Standings = new(index => Calls.SessionGetStanding(handle, index));
            Kinds = new(index => Calls.SessionGetKind(handle, index));
            Objects = new(index => Calls.SessionGetObject(handle, index));
        }

        /// <summary>The phase, the clock and the hash.</summary>
        public RaceState State => Calls.SessionGetState(Handle);

        /// <summary>The race's items and mode.</summary>
        public Game? Game => Calls.SessionGetGame(Handle);

        /// <summary>By index.</summary>
        public Items<Kart> Karts { get; }

        /// <summary>The karts from the leader. Once the race has an end, these are its results.</summary>
        public Items<Kart> Standings { get; }

        /// <summary>The kinds of object and item, which never change in a race.</summary>
        public Items<ObjectKind> Kinds { get; }

        /// <summary>Boxes, shots, traps and the like, in order of id.</summary>
        public Items<RaceObject> Objects { get; }

        internal SessionHandle Handle { get; }

        /// <summary>A seat's controls, until they are set again. A press shorter than a tick counts for one.</summary>
        /// <param name="x">Steers right, from -1 to 1.</param>
        /// <param name="y">Pushed away, from -1 to 1: a plane dives. Under -0.5, an item goes backwards.</param>
        /// <param name="buttons">Those that are down.</param>
        /// <param name="seat">For split screen.</param>
        public void SetInput(float x, float y, Buttons buttons, int seat = 0) =>
            Calls.SessionSetInput(Handle, seat, x, y, buttons);

        /// <summary>Hands a seat to a bot, or with <see cref="Skill.None"/> takes it back.</summary>
        public void SetBot(Skill skill, int seat = 0) => Calls.SessionSetBot(Handle, seat, skill);

        /// <summary>
        /// Lets up to 3,600 seconds pass, and runs the ticks that fall due. 0 pauses. An online session keeps its
        /// own time, unless the transport is yours.
        /// </summary>
        public void Update(double seconds)
        {
            Handle.EndFrame();
            Calls.SessionUpdate(Handle, seconds);
        }

        /// <summary>Takes the oldest event, or gives null.</summary>
        public RaceEvent? PollEvent()
        {
            Handle.Event.End();
            return Calls.SessionPollEvent(Handle);
        }

        /// <summary>Where a kart is.</summary>
        public KartPose? GetPose(int kart, PoseKind which = PoseKind.Smoothed) =>
            Calls.SessionGetPose(Handle, kart, which);

        /// <summary>The seconds that a lap took, from lap 0, or null until it is done.</summary>
        public double? GetLapTime(int kart, int lap) => Calls.SessionGetLapTime(Handle, kart, lap);

        /// <summary>Seconds from the start signal to a checkpoint. The index counts on from lap to lap.</summary>
        public double? GetSplit(int kart, int index) => Calls.SessionGetSplit(Handle, kart, index);

        /// <summary>The sum of its karts' scores. Teams count from 1.</summary>
        public long? GetTeamScore(int team) => Calls.SessionGetTeamScore(Handle, team);

        /// <summary>The race's track, which the caller disposes.</summary>
        public Track? OpenTrack() => Calls.SessionGetTrack(Handle) is TrackHandle track ? new Track(track) : null;

        /// <summary>It tells a server nothing, so the seats stay: see <see cref="OnlineSession.Leave"/>.</summary>
        public void Dispose()
        {
            Handle.Dispose();
            GC.SuppressFinalize(this);
        }
    }
}
