/** Carries a session's datagrams to a server and back. They are encrypted, and may be lost or reordered. */
export interface Link {
  /** For a network readout, such as "webrtc" or "websocket". */
  readonly kind: string;
  send(datagram: Uint8Array): void;
  /** Lets what was sent go out first. */
  close(): void;
  /** The session sets these two. */
  onDatagram: ((datagram: Uint8Array) => void) | undefined;
  /** The link is gone for good, for a reason that a player can read. */
  onLost: ((reason: string) => void) | undefined;
}
