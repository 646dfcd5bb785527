using System;
using System.Numerics;
using Kartstep.Interop;

namespace Kartstep
{
    /// <summary>A track. Any number of threads may read it, and all that it gives is a copy.</summary>
    public sealed class Track : IDisposable
    {
        internal Track(TrackHandle handle)
        {
            Handle = handle;
            Materials = new(index => Calls.TrackGetMaterial(handle, index));
            Checkpoints = new(index => Calls.TrackGetCheckpoint(handle, index));
            Markers = new(index => Calls.TrackGetMarker(handle, index));
            GridSlots = new(index => Calls.TrackGetGridSlot(handle, index));
            Pickups = new(index => Calls.TrackGetPickup(handle, index));
        }

        /// <summary>Its name, hash, length and layout.</summary>
        public TrackInfo Info => Calls.TrackGetInfo(Handle);

        /// <summary>What the mesh's triangles, and a kart's <see cref="Kart.Material"/>, refer to.</summary>
        public Items<TrackMaterial> Materials { get; }

        /// <summary>Where splits are taken, in racing order.</summary>
        public Items<Checkpoint> Checkpoints { get; }

        /// <summary>Named poses, which mean something only to a game.</summary>
        public Items<Marker> Markers { get; }

        /// <summary>From pole position.</summary>
        public Items<KartPose> GridSlots { get; }

        /// <summary>What lies on it in the classic game.</summary>
        public Items<Pickup> Pickups { get; }

        internal TrackHandle Handle { get; }

        /// <summary>A built-in track by its name, or else a .kstrack file.</summary>
        public static Track Open(string nameOrPath) => new(Calls.TrackOpen(nameOrPath));

        /// <summary>From the bytes of a .kstrack file.</summary>
        public static Track Load(ReadOnlySpan<byte> bytes) => new(Calls.TrackLoad(bytes));

        /// <summary>What karts collide with.</summary>
        public TrackMesh GetMesh() => Calls.TrackGetMesh(Handle);

        /// <summary>The lap, and then its branches. An arena has none.</summary>
        public TrackPath[] GetPaths() => new Items<TrackPath>(index => Calls.TrackGetPath(Handle, index)).ToArray();

        /// <summary>The first floor or wall on the straight way between two points, or null.</summary>
        public RayHit? CastRay(Vector3 from, Vector3 to) => Calls.TrackCastRay(Handle, from, to);

        /// <summary>Sessions that were given the track keep what they need.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
