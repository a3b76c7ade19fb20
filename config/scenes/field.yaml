# The tasks of Di Nuovo et al. 2017: a ball and a goal on open ground. Metres, in the robot's frame.
# The ground is the table, so that the guard keeps the hands clear of it.
table: {height: -0.628, near: -6, far: 6, half_width: 6}
places: {}
place_tolerance: 0

# The ball. It starts in the robot's hand, and nothing else can be put on the ground.
thing: {noun: ball, radius: 0.025, height: 0.05, colour_height: 0.025, mass: 0.01}
default: []
colours: {}
