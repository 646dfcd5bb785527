using System;

namespace Kartstep
{
    /// <summary>A call was refused. The message names the cause.</summary>
    public sealed class KartstepException : Exception
    {
        internal KartstepException(Status status, string message) : base(message) => Status = status;

        /// <summary>The kind of error.</summary>
        public Status Status { get; }
    }
}
