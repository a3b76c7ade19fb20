"""The stack in lockstep, with nodes that can be killed or frozen, a bad network, and a clock that jumps."""

import heapq
import itertools
from collections import defaultdict, deque

from linkbot.backends.bridge import Bridge
from linkbot.body.guard import Guard
from linkbot.evaluation.lockstep import Lockstep
from linkbot.messages.topics import TOPICS
from linkbot.nodes.post import Post
from linkbot.stack import parts
from linkbot.stack.options import make_options
from linkbot.stack.setup import Setup
from linkbot.values.errors import LinkbotError
from linkbot.values.part import Part

NODES = ("bridge", "sim_camera", "vision", "language_core", "supervisor")
EPOCH = 1.8e9


class Node(Part):
    """Stands where nodes/shell.py does, with the same `Post`."""

    def __init__(self, stack, name):
        self._stack, self._name = stack, name
        self.wall_error = 0.0  # of this node's computer
        self.backlog = None  # while frozen
        self.start()
        self.period, self._reads = self.part.period, self.part.reads

    @property
    def reads(self):
        return self._reads

    def start(self):
        clock = self._stack.lockstep
        self.post = post = Post(lambda: clock.now, lambda: EPOCH + clock.now + self.wall_error)
        setup = Setup(
            self._stack.options, lambda topic, value: self._stack.send(topic, post.outgoing(value)), post.now
        )
        self.part = self._stack.build(self._name, setup)

    def kill(self):
        """Nothing is closed or saved."""
        self._stack.dead.append(self.part)
        self.part = self.backlog = None

    def restart(self):
        self.start()
        self.part.recover(self.post.now())
        for topic, value in self._stack.states.items():
            if topic in self.reads:
                self.receive(topic, value, 0)

    def freeze(self):
        self.backlog = []

    def thaw(self):
        """Each topic has kept as many messages as its queue holds."""
        backlog, self.backlog = self.backlog, None
        queues = {topic: deque(maxlen=TOPICS[topic].depth) for topic in self.reads}
        for place, (topic, _) in enumerate(backlog):
            queues[topic].append(place)
        for place in sorted(itertools.chain(*queues.values())):
            self.receive(*backlog[place], 0)

    def receive(self, topic, value, now):
        if self.backlog is not None:
            self.backlog.append((topic, value))
        elif self.part:
            try:
                value = self.post.incoming(topic, value)
            except LinkbotError as error:
                self._stack.health.add(str(error))
                return
            if value is not None:
                self.part.receive(topic, value, self.post.now())

    def tick(self, now):
        if self.part and self.backlog is None:
            now = self.post.now()
            self.part.tick(now)
            self._stack.health |= {self.part.fault(now), self.part.notice(now), self.post.notice}

    def close(self, now):
        if self.part:
            self.part.close(self.post.now())


class Network(Part):
    """`delays[topic]()` gives the seconds that a message takes; None loses it."""

    period = 0.01

    def __init__(self, lockstep):
        self._lockstep, self._under_way, self._count = lockstep, [], itertools.count()
        self.delays = defaultdict(lambda: lambda: 0)

    def carry(self, topic, value):
        if (delay := self.delays[topic]()) == 0:
            self._lockstep.send(topic, value)
        elif delay:
            heapq.heappush(self._under_way, (self._lockstep.now + delay, next(self._count), topic, value))

    def tick(self, now):
        while self._under_way and self._under_way[0][0] <= now:
            self._lockstep.send(*heapq.heappop(self._under_way)[2:])


class FaultyStack:
    """The simulated robot outlives its bridge, as a real one does."""

    def __init__(self, **options):
        self.options, self.lockstep = make_options(options), Lockstep()
        self.network = Network(self.lockstep)
        self.states, self.dead, self.robot = {}, [], None
        self.health = set()  # all that the terminal would have shown
        self.events, self.commands, self.arm = [], [], []
        self.nodes = {name: Node(self, name) for name in NODES}
        self.nodes["sim_camera"].period = 0.5  # drawing and seeing take most of the time
        for part in (self.network, *self.nodes.values()):
            self.lockstep.add(part)
        self.lockstep.tap("events", self.events.append)
        self.lockstep.tap("arm", self.arm.append)
        self.lockstep.tap(
            "joint_commands", lambda sent: self.commands.append((self.lockstep.now, sent.angles))
        )
        self.run = self.lockstep.run
        self.run(0.5)
        self.health.clear()

    def build(self, name, setup):
        if name != "bridge":
            return getattr(parts, name)(setup)
        self.robot = self.robot or parts.bridge(setup)[0].backend
        self.guard = Guard(setup.robot, setup.layout.table)
        return Bridge(setup.send, self.robot, self.guard, setup.clock())

    def send(self, topic, value):
        if TOPICS[topic].delivery == "state":
            self.states[topic] = value
        self.network.carry(topic, value)

    @property
    def turn(self):
        return self.states["dialogue"].kind

    def say(self, sentence, until=None):
        """The events that follow, up to one of the kind `until`, or until the robot waits for the user."""
        first = len(self.events)
        self.lockstep.send("heard", sentence)
        if until:
            assert self.run(10, lambda: any(event.kind == until for event in self.events[first:]))
        else:
            self.run(0.05)
            self.settle()
        return self.events[first:]

    def settle(self):
        assert self.run(90, lambda: self.turn != "acting" and self.arm[-1].kind != "moving")

    def close(self):
        self.lockstep.close()
        self.network.delays.default_factory = lambda: lambda: None
        for part in self.dead:
            part.close(0)
