using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Kartstep.Interop
{
    /// <summary>The native memory and the handles that one call's arguments need. Null stays null.</summary>
    internal sealed unsafe class Arena : IDisposable
    {
        private readonly List<IntPtr> blocks = new();
        private readonly List<SafeHandle> handles = new();

        public T* Zeroed<T>(int count) where T : unmanaged
        {
            int size = checked(count * sizeof(T));
            IntPtr block = Marshal.AllocHGlobal(Math.Max(size, 1));
            blocks.Add(block);
            new Span<byte>((void*)block, size).Clear();
            return (T*)block;
        }

        public byte* Bytes(byte[]? bytes)
        {
            if (bytes is null)
            {
                return null;
            }
            byte* copy = Zeroed<byte>(bytes.Length);
            Marshal.Copy(bytes, 0, (IntPtr)copy, bytes.Length);
            return copy;
        }

        public byte* Text(string? text, string name)
        {
            if (text is not null && text.Contains('\0'))
            {
                throw new KartstepException(Status.ErrorArgument, $"{name} has a zero character in it");
            }
            return text is null ? null : Bytes(Encoding.UTF8.GetBytes(text + '\0'));
        }

        public byte** Texts(IReadOnlyList<string>? texts, string name) =>
            (byte**)List(texts, name, text => (IntPtr)Text(text, name));

        public TRaw* List<T, TRaw>(IReadOnlyList<T>? items, string name, Func<T, TRaw> convert)
            where TRaw : unmanaged
        {
            if (items is null)
            {
                return null;
            }
            int count = items.Count;
            TRaw* list = Zeroed<TRaw>(count);
            for (int index = 0; index < count; ++index)
            {
                list[index] = convert(
                    items[index] ?? throw new KartstepException(Status.ErrorArgument, $"{name}[{index}] is null"));
            }
            return list;
        }

        /// <summary>Keeps it from being freed during the call.</summary>
        public IntPtr Hold(SafeHandle? handle)
        {
            if (handle is null)
            {
                return IntPtr.Zero;
            }
            bool isHeld = false;
            handle.DangerousAddRef(ref isHeld);
            handles.Add(handle);
            return handle.DangerousGetHandle();
        }

        public void Dispose()
        {
            blocks.ForEach(Marshal.FreeHGlobal);
            handles.ForEach(handle => handle.DangerousRelease());
        }
    }
}
