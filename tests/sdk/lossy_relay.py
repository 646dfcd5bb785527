"""Usage: lossy_relay.py SERVER_PORT ROUND_TRIP_MS LOSS_PERCENT

Carries one client's datagrams to a server on loopback and back, late and not all of them. Prints its own port.
When the client has been silent for five seconds, prints how many it carried and lost, and ends.
"""

import collections
import random
import select
import socket
import sys
import time

server = ("127.0.0.1", int(sys.argv[1]))
delay_s = float(sys.argv[2]) / 2000
loss = float(sys.argv[3]) / 100
chance = random.Random(1)

relay = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
relay.bind(("127.0.0.1", 0))
print(relay.getsockname()[1], flush=True)

held = collections.deque()
client = None
carried = lost = 0
end = time.monotonic() + 120
while (now := time.monotonic()) < end:
    if held and held[0][0] <= now:
        relay.sendto(*held.popleft()[1:])
        carried += 1
    elif select.select([relay], [], [], (held[0][0] if held else end) - now)[0]:
        datagram, sender = relay.recvfrom(2048)
        if sender != server:
            client, end = sender, time.monotonic() + 5
        if chance.random() < loss:
            lost += 1
        else:
            held.append((time.monotonic() + delay_s, datagram, client if sender == server else server))
print(carried, lost)
