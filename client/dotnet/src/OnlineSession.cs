using System;
using System.Collections.Generic;
using Kartstep.Interop;

namespace Kartstep
{
    /// <summary>A place in a server's room. A network thread keeps inputs on time through slow frames.</summary>
    public sealed class OnlineSession : Session
    {
        /// <summary>
        /// Starts to connect, and blocks only to look up a host's name. A refusal or a timeout comes later, as
        /// <see cref="Phase.Closed"/>.
        /// </summary>
        public OnlineSession(OnlineOptions options) : base(Calls.SessionOpenOnline(options))
        {
            Members = new(index => Calls.SessionGetMember(Handle, index));
            LobbyTracks = new(index => Calls.SessionGetLobbyTrack(Handle, index));
            CupKarts = new(index => Calls.SessionGetCupKart(Handle, index));
            CupTeams = new(index => Calls.SessionGetCupTeam(Handle, index));
        }

        /// <summary>The room, the ticket, and why it closed.</summary>
        public Connection Connection => Calls.SessionGetConnection(Handle);

        /// <summary>Round trip, loss, rollbacks and late inputs.</summary>
        public NetworkStatistics Network => Calls.SessionGetNetwork(Handle);

        /// <summary>The players in the lobby.</summary>
        public Items<Member> Members { get; }

        /// <summary>A cup's tracks.</summary>
        public Items<LobbyTrack> LobbyTracks { get; }

        /// <summary>As of the latest race to end, or null if the room runs no cup.</summary>
        public Cup? Cup => Calls.SessionGetCup(Handle);

        /// <summary>From the leader.</summary>
        public Items<CupStanding> CupKarts { get; }

        /// <summary>From the leader.</summary>
        public Items<CupStanding> CupTeams { get; }

        /// <summary>A copy of the server's latest: get it at <see cref="EventKind.LobbyChanged"/>.</summary>
        public Lobby? GetLobby() => Calls.SessionGetLobby(Handle);

        /// <summary>In the lobby: deals its vehicles round the seats, for this race and later ones.</summary>
        public void ChooseVehicles(IReadOnlyList<string> names) => Calls.SessionChooseVehicles(Handle, names);

        /// <summary>In the lobby: deals wishes for teams round the seats, from 1, or 0 for any.</summary>
        public void ChooseTeams(ReadOnlySpan<byte> teams) => Calls.SessionChooseTeams(Handle, teams);

        /// <summary>In the lobby: for an open one of <see cref="LobbyTracks"/>.</summary>
        public void Vote(int track) => Calls.SessionVote(Handle, track);

        /// <summary>For the coming race, with <see cref="OnlineOptions.ReadyManually"/>.</summary>
        public void SetReady(bool ready) => Calls.SessionSetReady(Handle, ready);

        /// <summary>For the host: the race starts, whoever is missing or not ready.</summary>
        public void StartRace() => Calls.SessionStartRace(Handle);

        /// <summary>For the host: the race ends as it stands, and the room goes on.</summary>
        public void EndRace() => Calls.SessionEndRace(Handle);

        /// <summary>To the game's own code on the server, reliably and in order.</summary>
        public void SendMessage(ReadOnlySpan<byte> bytes) => Calls.SessionSendMessage(Handle, bytes);

        /// <summary>Tells the server, and closes. A lobby frees the seats; in a race, bots take them.</summary>
        public void Leave()
        {
            Handle.EndFrame();
            Calls.SessionLeave(Handle);
        }

        /// <summary>Makes each direction worse, by seconds and by a share of its datagrams. Zeros undo it.</summary>
        public void Impair(float delay = 0, float jitter = 0, float loss = 0) =>
            Calls.SessionImpair(Handle, delay, jitter, loss);

        /// <summary>With <see cref="OnlineOptions.OwnTransport"/>: what the server sent, before an update.</summary>
        public void PutDatagram(ReadOnlySpan<byte> datagram) => Calls.SessionPutDatagram(Handle, datagram);

        /// <summary>
        /// With <see cref="OnlineOptions.OwnTransport"/>, after an update: fills a buffer of at least
        /// <see cref="Library.DatagramBytesMax"/> with the next to send, and gives its size, or null.
        /// </summary>
        public int? TakeDatagram(Span<byte> buffer) => Calls.SessionTakeDatagram(Handle, buffer);
    }
}
