using System;

namespace Kartstep.Tests
{
    /// <summary>Does all that a game does in a frame, and counts what that allocates.</summary>
    internal sealed class Frames
    {
        public long Bytes { get; set; }
        public int Events { get; private set; }
        public int Objects { get; private set; }
        public int Slicks { get; private set; }
        public double Sum { get; private set; }

        public void Run(Session session, double seconds)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            session.SetInput(0.5f, 0, Buttons.Accelerate);
            session.Update(seconds);
            while (session.PollEvent() is RaceEvent happened)
            {
                ++Events;
                Sum += happened.Data.Count;
            }
            RaceState state = session.State;
            foreach (bool isPresent in state.PickupsPresent)
            {
                Sum += isPresent ? 1 : 0;
            }
            foreach (var slick in state.Oil)
            {
                ++Slicks;
                Sum += slick.X;
            }
            foreach (Kart kart in session.Karts)
            {
                Sum += kart.Name.Length + kart.Vehicle.Length + kart.Data.Count;
                Sum += session.GetPose(kart.Index)!.Value.Heading;
                Sum += (session.GetLapTime(kart.Index, 0) ?? 0) + (session.GetSplit(kart.Index, 0) ?? 0);
            }
            foreach (RaceObject each in session.Objects)
            {
                ++Objects;
                Sum += each.Position.X;
            }
            foreach (ObjectKind kind in session.Kinds)
            {
                Sum += kind.Name.Length;
            }
            Sum += session.Standings.Count + (session.Game?.TimeLeft ?? 0);
            if (session is OnlineSession online)
            {
                Sum += online.Network.RoundTrip + online.Connection.Room.Length;
            }
            Bytes += GC.GetAllocatedBytesForCurrentThread() - before;
        }
    }
}
