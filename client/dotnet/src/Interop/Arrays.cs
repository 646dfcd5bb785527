using System;

namespace Kartstep.Interop
{
    internal static unsafe class Arrays
    {
        public static T[] Copy<T>(void* first, uint count) where T : unmanaged =>
            new ReadOnlySpan<T>(first, checked((int)count)).ToArray();
    }
}
