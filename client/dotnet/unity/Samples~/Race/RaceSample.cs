#nullable enable
using System;
using UnityEngine;

namespace Kartstep.Samples
{
    /// <summary>
    /// A race made of primitives. Add it to an empty object in a scene with a main camera. The arrows drive, Shift
    /// drifts, Space uses an item and R recovers. It reads Unity's Input Manager.
    /// </summary>
    [RequireComponent(typeof(KartstepRace))]
    public sealed class RaceSample : MonoBehaviour
    {
        private KartstepRace race = null!;
        private GameObject ground = null!;
        private int followed;

        private void Awake()
        {
            race = GetComponent<KartstepRace>();
            race.kartPrefab = MakePrefab(PrimitiveType.Cube);
            race.kartPrefab.localScale = new Vector3(1.2f, 1.5f, 1.8f);
            race.otherObjectPrefab = MakePrefab(PrimitiveType.Sphere);
            ground = MakePrefab(PrimitiveType.Quad).gameObject;
            race.RaceLoaded += ShowTrack;
        }

        private void Update()
        {
            float y = Input.GetAxis("Vertical");
            Buttons buttons = (y > 0 ? Buttons.Accelerate : y < 0 ? Buttons.Brake : Buttons.None)
                | (Input.GetKey(KeyCode.LeftShift) ? Buttons.Drift : Buttons.None)
                | (Input.GetKey(KeyCode.Space) ? Buttons.Item : Buttons.None)
                | (Input.GetKey(KeyCode.R) ? Buttons.Recover : Buttons.None);
            race.Session?.SetInput(Input.GetAxis("Horizontal"), 0, buttons);
        }

        private void LateUpdate()
        {
            if (race.Session?.GetPose(followed) is KartPose pose)
            {
                Vector3 behind = Conversions.FromHeading(pose.Heading) * new Vector3(0, 3, -7);
                Camera.main.transform.position = transform.TransformPoint(pose.Position.ToUnity() + behind);
                Camera.main.transform.LookAt(race.Karts[followed]);
            }
        }

        private void OnGUI()
        {
            if (race.Session is not Session session)
            {
                return;
            }
            string text = $"{session.State.Phase} {(session as OnlineSession)?.Connection.CloseText}\n";
            if (followed < session.State.KartCount)
            {
                Kart kart = session.Karts[followed];
                string item = kart.Held >= 0 ? session.Kinds[kart.Held].Name : "none";
                text += $"Place {kart.Place}, laps {kart.LapsDone} of {session.State.Laps}, item: {item}";
            }
            GUI.Label(new Rect(10, 10, 600, 60), text);
        }

        private Transform MakePrefab(PrimitiveType shape)
        {
            GameObject prefab = GameObject.CreatePrimitive(shape);
            Destroy(prefab.GetComponent<Collider>());
            prefab.transform.SetParent(transform, false);
            prefab.SetActive(false);
            return prefab.transform;
        }

        private void ShowTrack()
        {
            Session session = race.Session!;
            followed = Math.Max(0, Array.FindIndex(session.Karts.ToArray(), kart => kart.Seat == 0));

            using Track track = session.OpenTrack()!;
            MeshRenderer surfaces = ground.GetComponent<MeshRenderer>();
            Material plain = surfaces.sharedMaterial;
            surfaces.sharedMaterials = Array.ConvertAll(
                track.Materials.ToArray(), material => new Material(plain) { color = ColourOf(material) });
            ground.GetComponent<MeshFilter>().sharedMesh = track.ToUnityMesh();
            ground.SetActive(true);
        }

        private static Color ColourOf(TrackMaterial material) => material.Zipper ? Color.red : material.Surface switch
        {
            Surface.Grass => Color.green,
            Surface.Sand => Color.yellow,
            Surface.Ice => Color.cyan,
            _ => Color.gray,
        };
    }
}
