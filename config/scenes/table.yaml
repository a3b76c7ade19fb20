# The task of Hinaut et al. 2014: free-standing objects on a table. Metres, in the robot's frame.
table: {height: -0.1, near: 0.15, far: 0.62, half_width: 0.42}

# From the robot's left to its right. Each place is a strip that reaches `place_tolerance` to either side.
places:
  left: [0.32, 0.16]
  middle: [0.32, 0]
  right: [0.32, -0.16]
place_tolerance: 0.08
row: {most: 4, spacing: 0.11, depth: [0.21, 0.43]}

# Every object is a round block. `colour_height` is how far over the table the middle of the coloured part is.
thing: {noun: block, radius: 0.025, height: 0.05, colour_height: 0.025, mass: 0.05, marker_size: 0.031}
default: [none, guitar, violin, blue]

# Each object's number in OpenCV's ArUco dictionary DICT_4X4_50.
markers: {guitar: 1, violin: 2, trumpet: 3, drum: 4, cross: 5, circle: 6, triangle: 7}

# Hues in degrees. A block further than `hue_tolerance` from all of them has no name, and is only kept clear of.
colours: {red: 0, green: 120, blue: 232, yellow: 56}
hue_tolerance: 20
