using System;
using System.Linq;
using Kartstep.Samples;
using UnityEngine;
using static Kartstep.Tests.Check;

namespace Kartstep.Tests
{
    /// <summary>Plays the sample. In Unity, +X is right and front faces run clockwise.</summary>
    internal sealed class Program
    {
        private readonly RaceSample sample = new GameObject("Race").GetComponent<RaceSample>();
        private readonly KartstepRace race;

        private Program()
        {
            race = sample.GetComponent<KartstepRace>();
            sample.SendMessage("Awake");
            race.SendMessage("Start");
            Input.axes.Clear();
            PlayUntil(0);
        }

        private static int Main() => Run(
            () => new Program().AKartThatSteersRightGoesRight(),
            () => new Program().TheFloorUnderAKartFacesUp(),
            () => new Program().EachObjectHasOneModel(),
            () => new Program().AHandlerMayCloseTheRace());

        private void PlayUntil(double time)
        {
            while (race.Session?.State.Time < time)
            {
                sample.SendMessage("Update");
                race.SendMessage("Update");
                sample.SendMessage("LateUpdate");
                sample.SendMessage("OnGUI");
            }
        }

        private void AKartThatSteersRightGoesRight()
        {
            Transform kart = race.Karts[0];
            Input.axes["Vertical"] = 1;
            PlayUntil(1);
            Vector3 start = kart.localPosition;
            Vector3 right = kart.localRotation * new Vector3(1, 0, 0);
            Vector3 ahead = kart.localRotation * new Vector3(0, 0, 1);
            That(Vector3.Dot(Camera.main.transform.position - start, ahead) < -6);
            Input.axes["Horizontal"] = 1;
            PlayUntil(1.7);
            That(Vector3.Dot(kart.localPosition - start, ahead) > 1);
            That(Vector3.Dot(kart.localPosition - start, right) > 0.5);
            That(Vector3.Dot(kart.localRotation * new Vector3(0, 0, 1), right) > 0.2);
            That(Vector3.Dot(Camera.main.transform.position - kart.localPosition, right) < -1);
            That(GUI.label.Contains("laps 0 of 3"), GUI.label);
        }

        private void TheFloorUnderAKartFacesUp()
        {
            Transform ground = sample.transform.children.Single(each => each.name == "Quad");
            Mesh mesh = ground.GetComponent<MeshFilter>().sharedMesh;
            Vector3 kart = race.Karts[0].localPosition;
            // Seen from above, a point is inside a clockwise triangle if it is to the right of each edge.
            bool IsRightOf(Vector3 a, Vector3 b) => Vector3.Cross(b - a, kart - a).y >= 0;
            That(mesh.submeshes.Values.Any(indices => Enumerable.Range(0, indices.Count / 3).Any(triangle =>
            {
                Vector3[] c = indices.GetRange(3 * triangle, 3).Select(index => mesh.vertices[index]).ToArray();
                return IsRightOf(c[0], c[1]) && IsRightOf(c[1], c[2]) && IsRightOf(c[2], c[0])
                    && Vector3.Cross(c[1] - c[0], c[2] - c[0]).y > 0
                    && Math.Abs(kart.y - Library.RideHeight - c[0].y) < 0.3;
            })));
        }

        private void EachObjectHasOneModel()
        {
            Transform models = race.transform.children.Single(each => each.name == "Models");
            bool sawSpare = false;
            for (int time = 1; time < 20; ++time)
            {
                PlayUntil(time);
                var spheres = models.children.Where(each => each.name == "Sphere")
                    .ToLookup(each => each.gameObject.activeSelf);
                var places = race.Session!.Objects.Select(each => -each.Position.X).OrderBy(x => x);
                That(places.SequenceEqual(spheres[true].Select(each => each.localPosition.x).OrderBy(x => x)));
                sawSpare |= spheres[false].Any();
            }
            That(sawSpare);
        }

        private void AHandlerMayCloseTheRace()
        {
            Session session = race.Session!;
            race.EventHappened += _ => race.Close();
            PlayUntil(30);
            That(race.Session is null && race.Karts.Count == 0);
            Throws<ObjectDisposedException>(() => session.Update(0));
        }
    }
}
