using System;
using System.Collections;
using System.Collections.Generic;
using Kartstep.Interop;

namespace Kartstep
{
    /// <summary>
    /// A list inside a session, read in place. It lasts until the session is updated, made to seek or leave, or
    /// disposed, and an event's also until the next poll. Reading it later throws
    /// <see cref="InvalidOperationException"/>: keep <see cref="ToArray"/> instead.
    /// </summary>
    public readonly unsafe struct View<T> : IReadOnlyList<T> where T : unmanaged
    {
        private readonly void* first;
        private readonly Lifetime? lifetime;
        private readonly long generation;

        internal View(void* first, uint count, Lifetime lifetime)
        {
            this.first = first;
            this.lifetime = lifetime;
            generation = lifetime.Generation;
            Count = first is null ? 0 : (int)count;
        }

        /// <inheritdoc/>
        public int Count { get; }

        /// <inheritdoc/>
        public T this[int index]
        {
            get
            {
                if (index < 0 || index >= Count)
                {
                    throw new ArgumentOutOfRangeException(nameof(index), index, $"the list has {Count} items");
                }
                T item = First[index];
                GC.KeepAlive(lifetime);
                return item;
            }
        }

        // No span of it is given out, because nothing could stop that from outliving the memory.
        private T* First => Count == 0 || lifetime!.Lasts(generation)
            ? (T*)first
            : throw new InvalidOperationException("the session has moved on since this list was read: keep ToArray()");

        /// <summary>Copies it without allocating.</summary>
        public void CopyTo(Span<T> destination)
        {
            new ReadOnlySpan<T>(First, Count).CopyTo(destination);
            GC.KeepAlive(lifetime);
        }

        /// <summary>A copy to keep.</summary>
        public T[] ToArray()
        {
            var items = new T[Count];
            CopyTo(items);
            return items;
        }

        /// <summary>For a <c>foreach</c> that allocates nothing.</summary>
        public Enumerator GetEnumerator() => new(this);

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>A place in a view.</summary>
        public struct Enumerator : IEnumerator<T>
        {
            private readonly View<T> view;
            private int index;

            internal Enumerator(View<T> view) => (this.view, index) = (view, -1);

            /// <inheritdoc/>
            public readonly T Current => view[index];

            readonly object IEnumerator.Current => Current;

            /// <inheritdoc/>
            public bool MoveNext() => ++index < view.Count;

            void IEnumerator.Reset() => index = -1;

            readonly void IDisposable.Dispose() { }
        }
    }
}
