import { createSocket } from "node:dgram";
import { once } from "node:events";

/** A `Link` straight to a server's HOST:PORT, with no gateway. */
export async function udpLink(address) {
  const [host, port] = address.split(":");
  const socket = createSocket("udp4");
  await once(socket.bind(0, "127.0.0.1"), "listening");
  const link = {
    kind: "udp",
    closed: false,
    send: (datagram) => socket.send(datagram, Number(port), host),
    close() {
      link.closed = true;
      setTimeout(() => socket.close(), 50);
    },
  };
  socket.on("message", (datagram) => link.onDatagram?.(datagram));
  return link;
}

/** A bad network in front of a server: it holds each datagram for half the round trip, and loses a share. */
export async function startBadNetwork(t, serverAddress, { roundTripMs, loss }) {
  const [host, port] = serverAddress.split(":");
  const front = createSocket("udp4");
  const backs = new Map();
  const network = { lost: 0 };
  let open = true;
  const carry = (send) => {
    if (Math.random() < loss) network.lost++;
    else setTimeout(() => open && send(), roundTripMs / 2);
  };
  front.on("message", (datagram, peer) => {
    if (!backs.has(peer.port)) {
      const back = createSocket("udp4");
      back.on("message", (reply) => carry(() => front.send(reply, peer.port, peer.address)));
      backs.set(peer.port, back.bind(0, "127.0.0.1"));
    }
    carry(() => backs.get(peer.port).send(datagram, Number(port), host));
  });
  await once(front.bind(0, "127.0.0.1"), "listening");
  t.after(() => {
    open = false;
    for (const socket of [front, ...backs.values()]) socket.close();
  });
  return Object.assign(network, { address: `127.0.0.1:${front.address().port}` });
}
