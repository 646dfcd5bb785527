using System;
using System.Collections.Generic;
using System.Text;

namespace Kartstep.Interop
{
    /// <summary>Copies the library's text, and remembers it, so that reading a name again allocates nothing.</summary>
    internal static unsafe class Strings
    {
        private const int KnownMax = 4096;
        private static readonly Dictionary<int, Entry> Known = new();

        public static string Read(byte* text)
        {
            int size = 0;
            var hash = new HashCode();
            for (; text[size] != 0; ++size)
            {
                hash.Add((int)text[size]);
            }
            return size == 0 ? "" : Find(new ReadOnlySpan<byte>(text, size), hash.ToHashCode());
        }

        public static string[] Read(byte** texts, uint count)
        {
            var strings = new string[count];
            for (int index = 0; index < count; ++index)
            {
                strings[index] = Read(texts[index]);
            }
            return strings;
        }

        private static string Find(ReadOnlySpan<byte> text, int hash)
        {
            lock (Known)
            {
                if (Known.TryGetValue(hash, out Entry? entry) && text.SequenceEqual(entry.Bytes))
                {
                    return entry.Text;
                }
                if (Known.Count == KnownMax)
                {
                    Known.Clear();
                }
                Known[hash] = entry = new Entry(text.ToArray());
                return entry.Text;
            }
        }

        private sealed class Entry
        {
            public Entry(byte[] bytes) => (Bytes, Text) = (bytes, Encoding.UTF8.GetString(bytes));

            public byte[] Bytes { get; }
            public string Text { get; }
        }
    }
}
