namespace Kartstep.Interop
{
    internal static partial class Calls
    {
        /// <summary>Throws for an error, and is false if there was nothing to give.</summary>
        private static bool Check(int status) =>
            status >= 0 ? status == (int)Status.Ok : throw new KartstepException((Status)status, LastError());
    }
}
