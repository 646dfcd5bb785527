using System;
using System.Collections.Generic;
using UnityEngine;

namespace Kartstep
{
    /// <summary>
    /// Updates a session in each frame, and moves a model for each kart and object, as its children. Set the input in
    /// your <c>Update</c>, which comes before this one's, and move cameras in <c>LateUpdate</c>.
    /// </summary>
    [DefaultExecutionOrder(100)]
    public sealed class KartstepRace : MonoBehaviour
    {
        [Tooltip("Opens a session with the options below. Turn it off to call Play yourself.")]
        public bool playOnStart = true;
        [Tooltip("HOST:PORT of a server, or empty to race offline.")]
        public string address = "";
        public string playerName = "";
        [Tooltip("Such as kart/medium, or empty for the default.")]
        public string vehicle = "";

        [Header("Offline")]
        [Tooltip("A built-in track, or the path of a .kstrack file.")]
        public string track = "meadow";
        public string game = "party";
        [Range(1, 99)]
        public int laps = 3;

        [Header("Models")]
        [Tooltip("It faces +Z, and its origin is 0.75 m over the ground.")]
        public Transform? kartPrefab;
        [Tooltip("Each is named as the kind of object that it shows.")]
        public Transform[] objectPrefabs = Array.Empty<Transform>();
        [Tooltip("For any other kind. It is 1 m across, and is scaled to the kind's size.")]
        public Transform? otherObjectPrefab;

        private readonly List<Transform> karts = new();
        private GameObject? models;
        private ObjectModels? objects;
        private int shownRace;

        /// <summary>A race has its track, its karts and their models.</summary>
        public event Action? RaceLoaded;

        /// <summary>Each of the session's events, after the models have moved.</summary>
        public event Action<RaceEvent>? EventHappened;

        /// <summary>The one being played, or null.</summary>
        public Session? Session { get; private set; }

        /// <summary>The karts' models, by index.</summary>
        public IReadOnlyList<Transform> Karts => karts;

        /// <summary>Closes the session before it, and takes this one over.</summary>
        public void Play(Session session)
        {
            if (session != Session)
            {
                Close();
                Session = session;
            }
            if (session is OnlineSession)
            {
                Application.runInBackground = true;
            }
        }

        /// <summary>Leaves the server, if there is one, disposes the session and removes the models.</summary>
        public void Close()
        {
            Session? closing = Session;
            Session = null;
            shownRace = 0;
            RemoveModels();
            using (closing)
            {
                (closing as OnlineSession)?.Leave();
            }
        }

        private void Start()
        {
            if (!playOnStart || Session is not null)
            {
                return;
            }
            string[]? vehicles = vehicle.Length > 0 ? new[] { vehicle } : null;
            if (address.Length > 0)
            {
                Play(new OnlineSession(new() { Address = address, Name = playerName, Vehicles = vehicles }));
                return;
            }
            using Track opened = Track.Open(track);
            Play(new OfflineSession(new()
            {
                Track = opened,
                Name = playerName,
                Vehicles = vehicles,
                Laps = opened.Info.Layout == Layout.Circuit ? laps : 0,
                Options = new[] { $"game={game}" },
            }));
        }

        private void Update()
        {
            if (Session is not Session session)
            {
                return;
            }
            session.Update(Time.deltaTime);
            int race = session.State.Race;
            bool isNew = race != shownRace;
            if (isNew)
            {
                shownRace = race;
                MakeModels(session);
            }
            for (int kart = 0; kart < karts.Count && session.GetPose(kart) is KartPose pose; ++kart)
            {
                karts[kart].localPosition = pose.Position.ToUnity();
                karts[kart].localRotation = pose.Rotation.ToUnity();
            }
            objects?.Show(session.Objects);
            if (isNew)
            {
                RaceLoaded?.Invoke();
            }
            // A handler may close the session.
            while (session == Session && session.PollEvent() is RaceEvent happened)
            {
                EventHappened?.Invoke(happened);
            }
        }

        private void OnDestroy() => Close();

        private void MakeModels(Session session)
        {
            RemoveModels();
            models = new GameObject("Models");
            Transform parent = models.transform;
            parent.SetParent(transform, false);
            for (int kart = 0; kart < session.State.KartCount; ++kart)
            {
                karts.Add(kartPrefab != null ? Instantiate(kartPrefab, parent) : new GameObject("Kart").transform);
                karts[kart].SetParent(parent, false);
                karts[kart].gameObject.SetActive(true);
            }
            ObjectKind[] kinds = session.Kinds.ToArray();
            objects = new ObjectModels(kinds.Length, kind => MakeObject(kinds[kind], parent));
        }

        private Transform? MakeObject(ObjectKind kind, Transform parent)
        {
            foreach (Transform prefab in objectPrefabs)
            {
                if (prefab != null && prefab.name == kind.Name)
                {
                    return Instantiate(prefab, parent);
                }
            }
            if (otherObjectPrefab == null)
            {
                return null;
            }
            Transform model = Instantiate(otherObjectPrefab, parent);
            model.localScale = Vector3.one * (2 * kind.Radius);
            return model;
        }

        private void RemoveModels()
        {
            karts.Clear();
            objects = null;
            if (models != null)
            {
                Destroy(models);
                models = null;
            }
        }
    }
}
