using System;
using System.Diagnostics;
using System.Net.Sockets;
using System.Threading;
using static Kartstep.Tests.Check;

namespace Kartstep.Tests
{
    /// <summary>They need a server that allows private rooms.</summary>
    internal static class OnlineTests
    {
        public static int Run(string address) => Check.Run(
            () => AHostRunsACupAtTenFramesASecond(address),
            () => OwnTransportReachesTheLobby(address));

        private static void Until(Func<bool> isDone, Action frame)
        {
            for (var clock = Stopwatch.StartNew(); !isDone(); Thread.Sleep(100))
            {
                That(clock.Elapsed.TotalSeconds < 40, "it took too long");
                frame();
            }
        }

        private static void AHostRunsACupAtTenFramesASecond(string address)
        {
            using var session = new OnlineSession(new()
            {
                Address = address,
                Name = "Zoë",
                Data = new byte[] { 7, 0, 9 },
                OpenRoom = true,
                ReadyManually = true,
                RoomOptions = new[] { "cup=meadow", "cup=dunes", "vote=true", "teams=2", "game=party" },
            });
            var frames = new Frames();
            void Frame()
            {
                frames.Run(session, 0.1);
                That(session.State.Phase != Phase.Closed, session.Connection.CloseText);
            }
            That(session.GetLobby() is null && session.OpenTrack() is null && session.Karts.Count == 0);
            Refuses(Status.ErrorState, "", () => session.SendMessage(new byte[1]));
            Until(() => session.Members.Count == 1, Frame);
            That(session.Connection.IsHost && session.Members[0].Name == "Zoë" && session.Members[0].Data[2] == 9);

            session.ChooseVehicles(new[] { "kart/medium" });
            session.ChooseTeams(new byte[] { 2 });
            session.Vote(1);
            Until(() => session.LobbyTracks[1].Votes == 1, Frame);
            Member me = session.Members[0];
            That(session.GetLobby()!.Value.Vehicles[me.Vehicles[0]] == "kart/medium" && me.Teams[0] == 2);

            session.StartRace();
            Until(() => session.State.Time > 1, Frame);
            NetworkStatistics before = session.Network;
            frames.Bytes = 0;
            Until(() => session.State.Time > 6, Frame);
            That(frames.Bytes == 0, $"{frames.Bytes} bytes");
            // Without the network thread a quarter are late. The margin is for a busy machine.
            ulong late = session.Network.InputsLate - before.InputsLate;
            ulong due = session.Network.InputsDue - before.InputsDue;
            That(due > 100 && late < due / 8, $"{late} of {due} inputs were late");

            session.EndRace();
            Until(() => session.Cup!.Value.RacesRun == 1, Frame);
            That(session.CupKarts.Count == session.State.KartCount && session.CupTeams.Count == 2);
            session.Leave();
            That(session.State.Phase == Phase.Closed && session.Connection.CloseReason == "done");
        }

        private static void OwnTransportReachesTheLobby(string address)
        {
            using var socket = new Socket(AddressFamily.InterNetwork, SocketType.Dgram, ProtocolType.Udp);
            socket.Connect(address.Split(':')[0], int.Parse(address.Split(':')[1]));
            using var session = new OnlineSession(new() { OwnTransport = true, ReadyManually = true });
            var buffer = new byte[Library.DatagramBytesMax];
            Refuses(Status.ErrorArgument, "capacity", () => session.TakeDatagram(new byte[1]));
            Until(() => session.State.Phase == Phase.Lobby, () =>
            {
                while (socket.Available > 0)
                {
                    session.PutDatagram(buffer.AsSpan(0, socket.Receive(buffer)));
                }
                session.Update(0.1);
                while (session.TakeDatagram(buffer) is int size)
                {
                    socket.Send(buffer, size, SocketFlags.None);
                }
            });
        }
    }
}
