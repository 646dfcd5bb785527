using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Kartstep
{
    /// <summary>Kartstep's axes are right-handed and Unity's left-handed, so X is mirrored.</summary>
    public static class Conversions
    {
        /// <summary>A position, a velocity or a direction.</summary>
        public static Vector3 ToUnity(this System.Numerics.Vector3 vector) => new(-vector.X, vector.Y, vector.Z);

        /// <summary>For <see cref="Track.CastRay"/>.</summary>
        public static System.Numerics.Vector3 ToKartstep(this Vector3 vector) => new(-vector.x, vector.y, vector.z);

        /// <summary>A rotation.</summary>
        public static Quaternion ToUnity(this System.Numerics.Quaternion rotation) =>
            new(rotation.X, -rotation.Y, -rotation.Z, rotation.W);

        /// <summary>The level rotation that has a heading.</summary>
        public static Quaternion FromHeading(float heading) =>
            new(0, -MathF.Sin(heading / 2), 0, MathF.Cos(heading / 2));

        /// <summary>A new mesh, with flat shading, both sides of each wall, and a submesh for each material.</summary>
        public static Mesh ToUnityMesh(this Track track)
        {
            TrackMesh source = track.GetMesh();
            var vertices = new List<Vector3>();
            var submeshes = new List<int>[track.Info.MaterialCount];
            for (int material = 0; material < submeshes.Length; ++material)
            {
                submeshes[material] = new List<int>();
            }
            void AddFace(int triangle, bool isReversed)
            {
                for (int step = 0; step < 3; ++step)
                {
                    submeshes[source.Materials[triangle]].Add(vertices.Count);
                    int corner = isReversed ? 2 - step : step;
                    vertices.Add(source.Vertices[source.Indices[3 * triangle + corner]].ToUnity());
                }
            }
            for (int triangle = 0; triangle < source.Walls.Length; ++triangle)
            {
                AddFace(triangle, isReversed: true);
                if (source.Walls[triangle])
                {
                    AddFace(triangle, isReversed: false);
                }
            }

            var mesh = new Mesh { indexFormat = IndexFormat.UInt32 };
            mesh.SetVertices(vertices);
            mesh.subMeshCount = submeshes.Length;
            for (int material = 0; material < submeshes.Length; ++material)
            {
                mesh.SetTriangles(submeshes[material], material);
            }
            mesh.RecalculateNormals();
            return mesh;
        }
    }
}
