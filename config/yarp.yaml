# How iCub's description maps onto the robot's ports and axes. Angles are in degrees, as in YARP.
prefix: /icub
parts: [torso, head, left_arm, right_arm]

# The left eye: the first of these that exists. The first is corrected for the lens.
cameras: [camcalib/left/out, cam/left, "cam/left/rgbImage:o"]

# Held still, where the head has them. Calibrate again after a change.
eyes: {eyes_tilt: -30, eyes_version: 0, eyes_vergence: 0}

# The description's hand has three joints, and the robot's has nine axes. Each axis follows a joint as
# [angle when the joint is at 0, degrees per degree], and a joint is read from its first axis.
# These are estimates from the fingers' geometry, and were never tried on a real hand.
hand:
  thumb: {thumb_proximal: [30, 0.66], thumb_distal: [30, 0.66], thumb_oppose: [80, 0]}
  index: {index_proximal: [49, 0.7], index_distal: [45, 0.65], hand_finger: [40, 0]}
  fingers: {middle_proximal: [49, 0.7], middle_distal: [45, 0.65], pinky: [94, 1.35]}
