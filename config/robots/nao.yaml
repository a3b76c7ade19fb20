# NAO's upper body, in its torso frame: x forward, y left, z up; metres and radians.
# Joints and camera are those of nao_description's V5 model. The shapes are our own primitives.
name: nao
scene: bells
floor: -0.333

joints:
  - {name: HeadYaw, follows: base, offset: [0, 0, 0.1265], axis: [0, 0, 1], range: [-2.08567, 2.08567], speed: 8.26797, effort: 1.547, rest: 0}
  - {name: HeadPitch, follows: HeadYaw, offset: [0, 0, 0], axis: [0, 1, 0], range: [-0.671952, 0.514872], speed: 7.19407, effort: 1.532, rest: 0.3}
  - {name: LShoulderPitch, follows: base, offset: [0, 0.098, 0.1], axis: [0, 1, 0], range: [-2.08567, 2.08567], speed: 8.26797, effort: 1.329, rest: 0.95}
  - {name: LShoulderRoll, follows: LShoulderPitch, offset: [0, 0, 0], axis: [0, 0, 1], range: [-0.314159, 1.32645], speed: 7.19407, effort: 1.7835, rest: 0.3}
  - {name: LElbowYaw, follows: LShoulderRoll, offset: [0.105, 0.015, 0], axis: [1, 0, 0], range: [-2.08567, 2.08567], speed: 8.26797, effort: 1.547, rest: -1.45}
  - {name: LElbowRoll, follows: LElbowYaw, offset: [0, 0, 0], axis: [0, 0, 1], range: [-1.54462, -0.0349066], speed: 7.19407, effort: 1.532, rest: -1.25}
  - {name: LWristYaw, follows: LElbowRoll, offset: [0.05595, 0, 0], axis: [1, 0, 0], range: [-1.82387, 1.82387], speed: 24.6229, effort: 0.4075, rest: 0.3}
  - {name: RShoulderPitch, follows: base, offset: [0, -0.098, 0.1], axis: [0, 1, 0], range: [-2.08567, 2.08567], speed: 8.26797, effort: 1.329, rest: 0.95}
  - {name: RShoulderRoll, follows: RShoulderPitch, offset: [0, 0, 0], axis: [0, 0, 1], range: [-1.32645, 0.314159], speed: 7.19407, effort: 1.783, rest: -0.3}
  - {name: RElbowYaw, follows: RShoulderRoll, offset: [0.105, -0.015, 0], axis: [1, 0, 0], range: [-2.08567, 2.08567], speed: 8.26797, effort: 1.547, rest: 1.45}
  - {name: RElbowRoll, follows: RElbowYaw, offset: [0, 0, 0], axis: [0, 0, 1], range: [0.0349066, 1.54462], speed: 7.19407, effort: 1.532, rest: 1.25}
  - {name: RWristYaw, follows: RElbowRoll, offset: [0.05595, 0, 0], axis: [1, 0, 0], range: [-1.82387, 1.82387], speed: 24.6229, effort: 0.4075, rest: -0.3}

arms:
  left:
    joints: [LShoulderPitch, LShoulderRoll, LElbowYaw, LElbowRoll, LWristYaw]
    hand: [0.05775, 0, -0.01231]
    pointing: [1, 0, 0]
    ready: [0.1, 0.45, -0.1, -1.1, 0]
  right:
    joints: [RShoulderPitch, RShoulderRoll, RElbowYaw, RElbowRoll, RWristYaw]
    hand: [0.05775, 0, -0.01213]
    pointing: [1, 0, 0]
    ready: [0.1, -0.45, 0.1, 1.1, 0]

reaching: {tip_radius: 0.017, press: 0.004, pointing_gap: 0.072, hover: 0.05}

# The arms draw back from the table, and then hang beside the body, where going limp moves them little.
parking:
  - {LShoulderPitch: 1.95, LElbowRoll: -1.5, RShoulderPitch: 1.95, RElbowRoll: 1.5}
  - {LShoulderPitch: 2.0, LElbowRoll: -0.7, RShoulderPitch: 2.0, RElbowRoll: 0.7}
  - {LShoulderPitch: 1.62, LShoulderRoll: 0.15, LElbowRoll: -0.2, RShoulderPitch: 1.62, RShoulderRoll: -0.15, RElbowRoll: 0.2}

# The bottom camera: the top one does not see what is within reach.
camera: {link: HeadPitch, offset: [0.05071, 0, 0.01774], pitch: 0.692896, horizontal_view: 1.06290551, size: [320, 240]}

# What the guard allows. The motors can do four times this speed, which is too fast beside people.
limits: {speed: 2.0, clearance: 0.005, tracking: 0.25}

# The simulator's position servos.
servo: {stiffness: 30, damping: 0.8, inertia: 0.01}

# The solid parts that must not meet. Every part also keeps clear of the table.
apart:
  left_forearm: [body, right_forearm, right_upper_arm]
  right_forearm: [body, left_upper_arm]
  left_upper_arm: [head]
  right_upper_arm: [head]
  head: [left_forearm, right_forearm]

colours:
  shell: [0.93, 0.93, 0.94]
  joint: [0.42, 0.44, 0.47]
  dark: [0.07, 0.08, 0.1]
  accent: [0.13, 0.42, 0.8]
  light: [0.55, 0.9, 1.0]

# A shape with a `part` is solid; the others are only drawn. `mirror` repeats a shape on the right.
shapes:
  - {link: base, type: ellipsoid, size: [0.056, 0.072, 0.066], at: [0.002, 0, 0.062], colour: shell, part: body}
  - {link: base, type: ellipsoid, size: [0.046, 0.056, 0.06], at: [0, 0, 0], colour: shell, part: body}
  - {link: base, type: ellipsoid, size: [0.03, 0.047, 0.03], at: [0.029, 0, 0.085], colour: accent}
  - {link: base, type: sphere, size: [0.011], at: [0.051, 0, 0.052], colour: light}
  - {link: base, type: capsule, size: [0.02], at: [0, 0.085, 0.1], to: [0, -0.085, 0.1], colour: joint}
  - {link: base, type: cylinder, size: [0.018], at: [0, 0, 0.11], to: [0, 0, 0.15], colour: joint}
  - {link: base, type: capsule, size: [0.03], at: [0, 0.036, -0.068], to: [0, -0.036, -0.068], colour: joint}
  - {link: base, type: capsule, size: [0.035], at: [0, 0.05, -0.1], to: [0.004, 0.05, -0.155], colour: shell, mirror: base}
  - {link: base, type: cylinder, size: [0.024], at: [0, 0.018, -0.187], to: [0, 0.082, -0.187], colour: joint, mirror: base}
  - {link: base, type: capsule, size: [0.037], at: [0.002, 0.05, -0.225], to: [0, 0.05, -0.275], colour: shell, mirror: base}
  - {link: base, type: ellipsoid, size: [0.078, 0.043, 0.024], at: [0.025, 0.053, -0.318], colour: shell, mirror: base}
  - {link: HeadPitch, type: ellipsoid, size: [0.058, 0.064, 0.054], at: [0.002, 0, 0.056], colour: shell, part: head}
  - {link: HeadPitch, type: ellipsoid, size: [0.048, 0.032, 0.03], at: [-0.002, 0, 0.083], colour: accent}
  - {link: HeadPitch, type: cylinder, size: [0.032], at: [0, 0.04, 0.056], to: [0, 0.066, 0.056], colour: shell, mirror: HeadPitch}
  - {link: HeadPitch, type: cylinder, size: [0.024], at: [0, 0.05, 0.056], to: [0, 0.0675, 0.056], colour: accent, mirror: HeadPitch}
  - {link: HeadPitch, type: cylinder, size: [0.018], at: [0, 0.05, 0.056], to: [0, 0.0685, 0.056], colour: joint, mirror: HeadPitch}
  - {link: HeadPitch, type: cylinder, size: [0.0115], at: [0.045, 0.021, 0.056], to: [0.0565, 0.0255, 0.056], colour: light, mirror: HeadPitch}
  - {link: HeadPitch, type: cylinder, size: [0.0055], at: [0.045, 0.021, 0.056], to: [0.0575, 0.0259, 0.056], colour: dark, mirror: HeadPitch}
  - {link: HeadPitch, type: ellipsoid, size: [0.003, 0.007, 0.0025], at: [0.0525, 0, 0.031], colour: dark}
  - {link: LShoulderRoll, type: sphere, size: [0.032], at: [0, 0.008, 0], colour: shell, mirror: RShoulderRoll}
  - {link: LShoulderRoll, type: ellipsoid, size: [0.03, 0.018, 0.026], at: [0.004, 0.027, 0], colour: accent, mirror: RShoulderRoll}
  - {link: LShoulderRoll, type: capsule, size: [0.025], at: [0.02, 0.012, 0], to: [0.075, 0.015, 0], colour: shell, part: left_upper_arm, mirror: RShoulderRoll}
  - {link: LElbowRoll, type: sphere, size: [0.021], at: [0, 0, 0], colour: joint, part: left_forearm, mirror: RElbowRoll}
  - {link: LElbowRoll, type: capsule, size: [0.023], at: [0.03, 0, 0], to: [0.06, 0, 0], colour: shell, part: left_forearm, mirror: RElbowRoll}
  - {link: LWristYaw, type: ellipsoid, size: [0.032, 0.022, 0.014], at: [0.012, 0, 0.012], colour: accent, mirror: RWristYaw}
  - {link: LWristYaw, type: capsule, size: [0.02], at: [0.012, 0, 0], to: [0.032, 0, -0.002], colour: shell, part: left_forearm, mirror: RWristYaw}
  - {link: LWristYaw, type: sphere, size: [0.017], at: [0.05775, 0, -0.0122], colour: joint, part: left_forearm, mirror: RWristYaw}
  - {link: LWristYaw, type: capsule, size: [0.0065], at: [0.044, 0.01, 0.004], to: [0.07, 0.009, -0.005], colour: shell, mirror: RWristYaw}
  - {link: LWristYaw, type: capsule, size: [0.0065], at: [0.044, -0.01, 0.004], to: [0.07, -0.009, -0.005], colour: shell, mirror: RWristYaw}
