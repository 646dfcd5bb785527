// The clear parts of a datagram; docs/protocol.md has the layouts.
export const datagramBytesMax = 1200;
const hello = Buffer.from("KST\x01");
const connect = Buffer.from("KST\x04");
const connectionIdBytes = 6;
const packetBytesMin = 30;

/** Of an established connection, as opposed to a handshake. */
export function isPacket(datagram: Buffer): boolean {
  return datagram.length >= packetBytesMin && datagram.readUInt8(0) >= 128;
}

/**
 * Keeps a link to one handshake and one connection. A handshake can open one private room or try one code,
 * so limits on links are limits on those, although the gateway cannot read what a client asks for.
 */
export class SessionFilter {
  /** A client repeats it unchanged, and the server judges it once. */
  #connect: Buffer | undefined;
  /** Otherwise connections made through other links could move to this one, and outlive theirs. */
  #connectionId: Buffer | undefined;

  hasConnected(): boolean {
    return this.#connect !== undefined;
  }

  /** Whether a client's datagram may go on to the server. */
  allow(datagram: Buffer): boolean {
    if (datagram.length > datagramBytesMax) return false;
    if (isPacket(datagram)) {
      if (!this.#connect) return false;
      const id = datagram.subarray(0, connectionIdBytes);
      return (this.#connectionId ??= Buffer.from(id)).equals(id);
    }
    const kind = datagram.subarray(0, connect.length);
    if (kind.equals(connect)) return (this.#connect ??= Buffer.from(datagram)).equals(datagram);
    return kind.equals(hello);
  }
}
