from contract.peer import Peer


class Mujoco(Peer):
    """The built-in simulator lives inside the bridge, so there is no link to cut."""

    backend = "mujoco"
    nodes = "bridge,sim_camera"
    bells = True
