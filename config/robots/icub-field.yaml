# iCub on an open field, where it throws a ball and aims at a goal. It moves far faster than a real one may,
# so config/backends.yaml lists it for the built-in simulator alone.
like: icub
scene: field
floor: -0.7

# The eyes look ahead.
camera: {link: neck_yaw, offset: [0.076, 0.034, 0.0825], pitch: 0, horizontal_view: 1.31, size: [320, 240]}

# What the guard allows. The servos lag by about 70 ms, which at these speeds is a long way.
limits: {speed: 16, clearance: 0.005, tracking: 0.9, jump: 1.0}

# The head is level, and the right arm hangs with the ball in its hand.
rest:
  neck_pitch: 0
  r_shoulder_pitch: -0.3
  r_shoulder_roll: 0.5
  r_shoulder_yaw: 0
  r_elbow: 0.4
  r_wrist_prosup: 0
  r_thumb: 0.12
  r_index: 0.12
  r_fingers: 0.12
