# The task of Yamada et al. 2016: two bells on a table. Metres, in the robot's frame.
table: {height: -0.075, near: 0.085, far: 0.36, half_width: 0.26}

# From the robot's left to its right. An object within `place_tolerance` of a place stands on it.
places:
  left: [0.165, 0.075]
  right: [0.165, -0.075]
place_tolerance: 0.015

# `colour_height` is how far over the table the middle of the coloured part is.
thing: {noun: bell, radius: 0.03, height: 0.045, colour_height: 0.008}
default: [red, green]

# Hues in degrees. What the camera sees takes the nearest name.
colours: {red: 0, orange: 28, yellow: 56, green: 120, cyan: 180, blue: 232, purple: 285}
