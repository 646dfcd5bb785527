using System;
using System.Collections.Generic;
using UnityEngine;

namespace Kartstep
{
    /// <summary>Keeps a model for each of a race's objects, and uses those of vanished objects again.</summary>
    internal sealed class ObjectModels
    {
        private readonly Func<int, Transform?> make;
        private readonly Stack<Transform>[] spares;
        private Dictionary<(uint Id, int Kind), Transform> shown = new(), former = new();

        /// <summary><paramref name="make"/> gives a new model of a kind, or null for one that is not drawn.</summary>
        public ObjectModels(int kindCount, Func<int, Transform?> make)
        {
            this.make = make;
            spares = new Stack<Transform>[kindCount];
            for (int kind = 0; kind < kindCount; ++kind)
            {
                spares[kind] = new Stack<Transform>();
            }
        }

        public void Show(Items<RaceObject> objects)
        {
            (shown, former) = (former, shown);
            foreach (RaceObject each in objects)
            {
                if (!former.Remove((each.Id, each.Kind), out Transform? model))
                {
                    model = spares[each.Kind].Count > 0 ? spares[each.Kind].Pop() : make(each.Kind);
                }
                if (model != null)
                {
                    model.localPosition = each.Position.ToUnity();
                    model.localRotation = Conversions.FromHeading(each.Heading);
                    model.gameObject.SetActive(true);
                    shown.Add((each.Id, each.Kind), model);
                }
            }
            foreach (KeyValuePair<(uint Id, int Kind), Transform> gone in former)
            {
                gone.Value.gameObject.SetActive(false);
                spares[gone.Key.Kind].Push(gone.Value);
            }
            former.Clear();
        }
    }
}
