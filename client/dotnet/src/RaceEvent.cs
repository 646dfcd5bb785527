using System.Text;

namespace Kartstep
{
    /// <summary>Something that happened to a kart or to the session.</summary>
    public readonly partial struct RaceEvent
    {
        /// <summary>A new string of <see cref="Data"/>, for the kinds whose data is text.</summary>
        public string GetText() => Encoding.UTF8.GetString(Data.ToArray());
    }
}
