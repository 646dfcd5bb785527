using System;
using System.Collections.Generic;
using Kartstep.Interop;

namespace Kartstep
{
    /// <summary>Limits, versions, and what is built in.</summary>
    public static partial class Library
    {
        /// <summary>The native library's release, such as "0.1.0".</summary>
        public static string Version => Calls.Version();

        /// <summary>The native library's <see cref="ApiVersion"/>.</summary>
        public static int NativeApiVersion => Calls.ApiVersion();

        /// <summary>In alphabetical order.</summary>
        public static Vehicle[] GetVehicles() => new Items<Vehicle>(Calls.BuiltinVehicle).ToArray();

        /// <summary>The circuits, shortest first, and then the others.</summary>
        public static string[] GetTracks() => Names(Calls.BuiltinTrack);

        /// <summary>"classic" first.</summary>
        public static string[] GetGames() => Names(Calls.BuiltinGame);

        private static string[] Names(Func<int, string?> find)
        {
            var names = new List<string>();
            while (find(names.Count) is string name)
            {
                names.Add(name);
            }
            return names.ToArray();
        }
    }
}
