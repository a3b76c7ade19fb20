# The nodes that `linkbot run` and the launch files start, one process each.
#   when:     the condition under which the node is needed (see stack/graph.py)
#   builder:  what makes its part; by default the function of its name in stack/parts.py
#   nice:     how far it yields the processor to the bridge and the core
#   leads:    the run ends when this node does
#   optional: the run neither waits for it nor starts it again
bridge: {when: embodied}
language_core: {when: embodied}
supervisor: {}
stick: {when: steered, builder: "linkbot.stack.stick:build"}
speech_in: {when: listening, nice: 2}
speech_out: {when: speaking, nice: 5}
vision: {when: embodied, nice: 10}
sim_camera: {when: simulated, nice: 10}
sim_window: {when: windowed, nice: 15, optional: true}
recorder: {when: recording, builder: "linkbot.nodes.recorder:build", nice: 5}
player: {when: replaying, builder: "linkbot.nodes.player:build", nice: 2, leads: true}
console: {when: serving, builder: "linkbot.console.part:build", nice: 5}
terminal: {nice: 5, leads: true}
