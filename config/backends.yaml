# What each backend is. Its code is the function `connect` in linkbot/backends/NAME.py.
#   real:     hardware. It starts latched, needs a calibrated table, and parks its arms.
#   speaks:   the robot says the words itself, in place of this computer's loudspeaker
#   hears:    the robot's microphones feed `audio`, in place of this computer's
#   sim_time: it publishes /clock, and every node follows that
#   remap:    our name for a topic, and the robot's own
mujoco: {robots: [nao, icub, icub-field]}
gazebo: {robots: [nao, icub], sim_time: true}
webots: {robots: [nao], sim_time: true}
qi: {robots: [nao], real: true, speaks: true, hears: true}
naoqi: {robots: [nao], real: true, speaks: true, hears: true, remap: {image: /camera/bottom/image_raw}}
yarp: {robots: [icub], real: true}
none: {robots: [nao, icub]}  # no bridge runs, so it has no code
