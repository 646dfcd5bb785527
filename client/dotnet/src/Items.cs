using System;
using System.Collections;
using System.Collections.Generic;

namespace Kartstep
{
    /// <summary>A list that asks the library for each item, and so is always up to date.</summary>
    public sealed class Items<T> : IReadOnlyList<T> where T : struct
    {
        private readonly Func<int, T?> find;

        internal Items(Func<int, T?> find) => this.find = find;

        /// <inheritdoc/>
        public int Count
        {
            get
            {
                // The library says only whether an index is past the end, so search for the first that is.
                int low = 0, high = 0;
                while (find(high).HasValue)
                {
                    (low, high) = (high + 1, 2 * high + 1);
                }
                while (low < high)
                {
                    int middle = (low + high) / 2;
                    (low, high) = find(middle).HasValue ? (middle + 1, high) : (low, middle);
                }
                return low;
            }
        }

        /// <inheritdoc/>
        public T this[int index] =>
            find(index) ?? throw new ArgumentOutOfRangeException(nameof(index), index, $"the list has {Count} items");

        /// <summary>The items as they are now.</summary>
        public T[] ToArray()
        {
            var items = new T[Count];
            for (int index = 0; index < items.Length; ++index)
            {
                items[index] = this[index];
            }
            return items;
        }

        /// <summary>For a <c>foreach</c> that allocates nothing.</summary>
        public Enumerator GetEnumerator() => new(find);

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>A place in a list.</summary>
        public struct Enumerator : IEnumerator<T>
        {
            private readonly Func<int, T?> find;
            private int next;
            private T? current;

            internal Enumerator(Func<int, T?> find) => (this.find, next, current) = (find, 0, null);

            /// <inheritdoc/>
            public readonly T Current => current.GetValueOrDefault();

            readonly object IEnumerator.Current => Current;

            /// <inheritdoc/>
            public bool MoveNext() => (current = find(next++)).HasValue;

            void IEnumerator.Reset() => next = 0;

            readonly void IDisposable.Dispose() { }
        }
    }
}
