using System;
using System.IO;
using System.Numerics;
using static Kartstep.Tests.Check;

namespace Kartstep.Tests
{
    /// <summary>They use no LINQ, which Mono would have to compile ahead of time.</summary>
    internal static class OfflineTests
    {
        public static int Run() => Check.Run(
            () => FramesAllocateNothing("party"),
            () => FramesAllocateNothing("classic"),
            OptionsArrive,
            ARaceIsSavedVerifiedAndReplayed,
            ATrackAgreesWithItself,
            BuiltInContentIsListed,
            ErrorsNameTheirCause,
            NothingReadsFreedMemory);

        private static void FramesAllocateNothing(string game)
        {
            using var session = new OfflineSession(new() { Name = $"{game}!", Options = new[] { $"game={game}" } });
            session.SetBot(Skill.Expert);
            // The first frames see the names, and run each line for the first time.
            var frames = new Frames();
            while (session.State.Time < 1)
            {
                frames.Run(session, 0.1);
            }
            That(frames.Bytes > 0, "the counter must see the first names");
            frames.Bytes = 0;
            while (session.State.Time < 45)
            {
                frames.Run(session, 0.1);
            }
            That(frames.Bytes == 0, $"{frames.Bytes} bytes in {game}");
            That(frames.Events > 10 && (game == "party" ? frames.Objects : frames.Slicks) > 0);
        }

        private static void OptionsArrive()
        {
            using Track track = Track.Open("dunes");
            using var session = new OfflineSession(new()
            {
                Track = track,
                Name = "Zoë 🏁",
                Karts = 3,
                Seats = 2,
                Laps = 5,
                Seed = ulong.MaxValue,
                Vehicles = new[] { "kart/medium" },
                Bots = new[] { Skill.Novice },
                Options = new[] { "teams=2" },
            });
            That(session.Karts.Count == 3 && session.State.Laps == 5 && session.Game!.Value.Teams == 2);
            That(session.Karts[0].Name.StartsWith("Zoë 🏁", StringComparison.Ordinal), session.Karts[0].Name);
            That(session.Karts[1].Seat == 1 && session.Karts[2].Seat == -1);
            That(session.Karts[2].Model == HandlingModel.Kart && session.GetTeamScore(2) == 0);

            session.SetInput(-1, 0, Buttons.Brake | Buttons.Game, seat: 1);
            session.Update(0.5);
            That(session.Karts[1].InputX == -1 && session.Karts[1].Buttons == (Buttons.Brake | Buttons.Game));

            using var watched = new OfflineSession(new() { RulesOf = session, Spectate = true });
            using Track same = watched.OpenTrack()!;
            That(same.Info.Hash == track.Info.Hash && watched.Karts[0].Seat == -1);
        }

        private static void ARaceIsSavedVerifiedAndReplayed()
        {
            using var race = new OfflineSession(new() { Karts = 1, Laps = 1 });
            race.SetBot(Skill.Expert);
            race.Update(120);
            That(race.State.End == RaceEnd.AllFinished && race.GetLapTime(0, 1) is null);

            string path = Path.Combine(Path.GetTempPath(), $"café {DateTime.UtcNow.Ticks}.ksr");
            race.SaveReplay(path);
            Verification found = Replay.Verify(new() { Path = path });
            File.Delete(path);
            var expected = new Expectations { RulesHashes = new[] { found.RulesHash } };
            Verification ranked = Replay.Verify(new() { Bytes = race.EncodeReplay(), Expected = expected });
            Verification zeros = Replay.Verify(new() { Bytes = new byte[64] });

            That(found.Verdict == Verdict.Reproduced && found.FinalHash == race.State.Hash);
            That(found.Karts[0].LapTimesUs[0] / 1e6 == race.GetLapTime(0, 0));
            That(found.Karts[0].SplitsUs[1] / 1e6 == race.GetSplit(0, 1));
            That(found.Karts[0].Objections.Length == ranked.Karts[0].Objections.Length + 1);
            That(zeros.Verdict == Verdict.Corrupt && zeros.Karts.Length == 0);
            That(Replay.Verify(new() { Bytes = Array.Empty<byte>() }).Verdict == Verdict.Incomplete);

            using var replay = new ReplaySession(new() { Bytes = race.EncodeReplay() });
            replay.Seek(replay.State.EndTime);
            That(replay.State.Hash == race.State.Hash && replay.Standings[0].Finished);
        }

        private static void ATrackAgreesWithItself()
        {
            using Track track = Track.Open("meadow");
            TrackInfo info = track.Info;
            That(track.GridSlots.Count == info.GridSlotCount && track.Pickups.Count == info.PickupCount);
            That(track.Materials.Count == info.MaterialCount && track.Checkpoints.Count == info.CheckpointCount);
            That(track.Markers.Count == info.MarkerCount && track.GetPaths()[0].Closed);

            KartPose slot = track.GridSlots[0];
            Vector3 forward = Vector3.Transform(Vector3.UnitZ, slot.Rotation);
            That(Math.Abs(forward.X - Math.Sin(slot.Heading)) + Math.Abs(forward.Z - Math.Cos(slot.Heading)) < 0.01);
            RayHit ground = track.CastRay(slot.Position, slot.Position - 5 * Vector3.UnitY)!.Value;
            That(Math.Abs(ground.Distance - Library.RideHeight) < 0.05);
            That(track.CastRay(slot.Position, slot.Position + Vector3.UnitY) is null);

            TrackMesh mesh = track.GetMesh();
            Vector3 corner = mesh.Vertices[mesh.Indices[3 * ground.Triangle + 2]];
            That(Math.Abs(Vector3.Dot(corner - ground.Position, ground.Normal)) < 0.01);
            That(mesh.Indices.Length == 3 * mesh.Walls.Length && !mesh.Walls[ground.Triangle]);
            That(track.Materials[mesh.Materials[ground.Triangle]].Surface == Surface.Road);
        }

        private static void BuiltInContentIsListed()
        {
            That(Library.NativeApiVersion == Library.ApiVersion);
            That(Library.Version == typeof(Library).Assembly.GetName().Version!.ToString(3));
            That(Library.GetGames()[0] == "classic" && Array.IndexOf(Library.GetTracks(), "meadow") >= 0);
            That(Array.Exists(Library.GetVehicles(), each => each.Name == "kart/medium"));
        }

        private static void ErrorsNameTheirCause()
        {
            Refuses(Status.ErrorInput, "nöwhere", () => Track.Open("nöwhere"));
            Refuses(Status.ErrorInput, "", () => Track.Load(default));
            Refuses(Status.ErrorArgument, "null", () => Track.Open(null!));
            Refuses(Status.ErrorArgument, "null", () => new OnlineSession(null!));
            Refuses(Status.ErrorArgument, "zero character", () => Track.Open("meadow\0.kstrack"));
            Refuses(Status.ErrorArgument, "Vehicles[0]", () => new OfflineSession(new() { Vehicles = new string[1] }));
            Baked[] damaged = { new() { Bytes = new byte[9] } };
            Refuses(Status.ErrorInput, "", () => new OfflineSession(new() { OwnVehicles = damaged }));

            using var session = new OfflineSession();
            Refuses(Status.ErrorArgument, "seconds", () => session.Update(-1));
            Refuses(Status.ErrorArgument, "not a number", () => session.SetInput(float.NaN, 0, Buttons.None));
            Throws<ArgumentOutOfRangeException>(() => _ = session.Karts[-1]);
            That(session.GetPose(8) is null);
        }

        private static void NothingReadsFreedMemory()
        {
            var session = new OfflineSession(new() { Name = "Ada" });
            Kart kart = session.Karts[0];
            View<bool> pickups = session.State.PickupsPresent;
            That(pickups[0]);
            Throws<ArgumentOutOfRangeException>(() => _ = pickups[pickups.Count]);
            session.Update(0);
            Throws<InvalidOperationException>(() => pickups.ToArray());

            pickups = session.State.PickupsPresent;
            Track track = session.OpenTrack()!;
            session.Dispose();
            session.Dispose();
            Throws<InvalidOperationException>(() => _ = pickups[0]);
            Throws<ObjectDisposedException>(() => session.Update(0));
            That(kart.Name == "Ada" && track.Info.Name == "meadow");

            track.Dispose();
            Throws<ObjectDisposedException>(() => new OfflineSession(new() { Track = track }));

            // A view keeps a session that nobody else has.
            pickups = new OfflineSession().State.PickupsPresent;
            GC.Collect();
            GC.WaitForPendingFinalizers();
            That(pickups[0]);
        }
    }
}
